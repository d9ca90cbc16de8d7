<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.threadline.Threadline</id>
  <name>Threadline</name>
  <summary>See what ran, where and when in a Linux trace</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      Threadline opens LTTng, perf and ftrace recordings, and shows each thread and CPU on one
      timeline. Where a trace cannot tell what happened, it says so.
    </p>
    <ul>
      <li>Ranked findings, each a click from its evidence</li>
      <li>Statistics that follow a process through fork and exec</li>
      <li>Call graphs from samples or from exact function calls, and cost by source line</li>
      <li>Lock contention, wait chains, deadlocks and race candidates</li>
      <li>Spans, counters, file and disk I/O, and races on files</li>
      <li>Comparison of two runs, SQL, live sessions and several hosts</li>
      <li>Export of every table, of the timeline, and of a report for a bug</li>
    </ul>
  </description>
  <launchable type="desktop-id">org.threadline.Threadline.desktop</launchable>
  <provides>
    <binary>threadline</binary>
    <binary>threadline-cli</binary>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="0.1.0" date="2026-12-26"/>
  </releases>
</component>
