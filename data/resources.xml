<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/threadline/Threadline">
    <file>style.css</file>
    <file alias="icons/scalable/apps/org.threadline.Threadline.svg">org.threadline.Threadline.svg</file>
    <file alias="icons/scalable/actions/threadline-zoom-all-symbolic.svg">icons/threadline-zoom-all-symbolic.svg</file>
    <file alias="icons/scalable/actions/threadline-zoom-in-symbolic.svg">icons/threadline-zoom-in-symbolic.svg</file>
    <file alias="icons/scalable/actions/threadline-zoom-out-symbolic.svg">icons/threadline-zoom-out-symbolic.svg</file>
    <file>timeline/row-pane.ui</file>
    <file>timeline/timeline.ui</file>
    <file>views/call-bar.ui</file>
    <file>views/call-tab.ui</file>
    <file>views/change-tab.ui</file>
    <file>views/event-tab.ui</file>
    <file>views/finding-list.ui</file>
    <file>views/flame-graph.ui</file>
    <file>views/grid.ui</file>
    <file>views/inspector.ui</file>
    <file>views/mark-tab.ui</file>
    <file>views/neighbours.ui</file>
    <file>views/query-tab.ui</file>
    <file>views/question.ui</file>
    <file>views/recording-tab.ui</file>
    <file>views/sample-bar.ui</file>
    <file>views/search-bar.ui</file>
    <file>views/section-bar.ui</file>
    <file>views/side-pane.ui</file>
    <file>views/source-code.ui</file>
    <file>views/source-pane.ui</file>
    <file>views/span-tab.ui</file>
    <file>views/tab.ui</file>
    <file>views/table-tab.ui</file>
    <file>views/table-view.ui</file>
    <file>views/tabs.ui</file>
    <file>views/wait-tab.ui</file>
  </gresource>
</gresources>
