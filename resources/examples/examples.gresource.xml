<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/plateau/examples">
    <file compressed="true">arm.csv</file>
    <file compressed="true">arm-frames.npy</file>
    <file>chains.csv</file>
    <file compressed="true">strokes.csv</file>
    <file compressed="true">faces.csv</file>
  </gresource>
</gresources>
