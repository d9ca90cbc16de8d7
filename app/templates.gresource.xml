<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/threadline/Threadline/app">
    <file>comparison-window.ui</file>
    <file>document-view.ui</file>
    <file>header.ui</file>
    <file>live-dialog.ui</file>
    <file>menus.ui</file>
    <file>record-dialog.ui</file>
    <file>record-form.ui</file>
    <file>shortcuts-dialog.ui</file>
    <file>start-page.ui</file>
    <file>toasts.ui</file>
    <file>trace-view.ui</file>
    <file>window.ui</file>
  </gresource>
</gresources>
