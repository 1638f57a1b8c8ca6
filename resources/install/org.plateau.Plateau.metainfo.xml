<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.plateau.Plateau</id>
  <metadata_license>CC0-1.0</metadata_license>
  <name>Plateau</name>
  <summary>Train recurrent networks, factorise matrices and check MCMC chains</summary>
  <description>
    <p>
      Plateau is a workbench for three iterative jobs. In each, you set up a run, watch its curve
      settle, and keep the result in a history from which it can be compared and exported.
    </p>
    <ul>
      <li>Train multiple-timescale recurrent networks on recordings and camera frames</li>
      <li>Factorise non-negative matrices, classically or with a Bayesian model</li>
      <li>Find out whether MCMC chains have converged</li>
    </ul>
    <p>It computes on the processor or on an NVIDIA GPU.</p>
  </description>
  <launchable type="desktop-id">org.plateau.Plateau.desktop</launchable>
  <provides>
    <binary>plateau</binary>
    <binary>plateau-cli</binary>
  </provides>
  <requires>
    <display_length compare="ge">360</display_length>
  </requires>
  <content_rating type="oars-1.1"/>
</component>
