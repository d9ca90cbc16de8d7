<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/threadline/Threadline">
    <file>style.css</file>
    <file alias="icons/scalable/apps/org.threadline.Threadline.svg">org.threadline.Threadline.svg</file>
    <file>timeline/row-pane.ui</file>
    <file>timeline/timeline.ui</file>
    <file>views/flame-graph.ui</file>
    <file>views/grid.ui</file>
  </gresource>
</gresources>
