<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/plateau/live">
    <file>network-step.h.in</file>
  </gresource>
</gresources>
