<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/plateau/Plateau">
    <file>all-runs-page.ui</file>
    <file>card-page.ui</file>
    <file>compare-page.ui</file>
    <file>filter-bar.ui</file>
    <file>data-pane.ui</file>
    <file>form-page.ui</file>
    <file>gtk/help-overlay.ui</file>
    <file>icons/scalable/actions/plateau-curve-symbolic.svg</file>
    <file>icons/scalable/apps/org.plateau.Plateau.svg</file>
    <file>item-table.ui</file>
    <file>prompt.ui</file>
    <file>run-details.ui</file>
    <file>run-page.ui</file>
    <file>run-summary.ui</file>
    <file>sidebar.ui</file>
    <file>style.css</file>
    <file>welcome-page.ui</file>
    <file>window.ui</file>
  </gresource>
</gresources>
