<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="threadline">
  <!-- The values are those of AdwColorScheme. -->
  <enum id="org.threadline.Threadline.Style">
    <value nick="system" value="0"/>
    <value nick="light" value="1"/>
    <value nick="dark" value="4"/>
  </enum>
  <!-- The values are those of TlClock. -->
  <enum id="org.threadline.Threadline.Clock">
    <value nick="start" value="0"/>
    <value nick="tracer" value="1"/>
    <value nick="day" value="2"/>
  </enum>
  <!-- The values are those of TlRowOrder. -->
  <enum id="org.threadline.Threadline.RowOrder">
    <value nick="birth" value="0"/>
    <value nick="name" value="1"/>
    <value nick="cpu-time" value="2"/>
  </enum>

  <schema id="org.threadline.Threadline" path="/org/threadline/Threadline/">
    <key name="style" enum="org.threadline.Threadline.Style">
      <default>'system'</default>
      <summary>Light or dark style, or the desktop’s choice</summary>
    </key>
    <key name="width" type="i">
      <range min="320" max="16000"/>
      <default>1280</default>
      <summary>Width of the window</summary>
    </key>
    <key name="height" type="i">
      <range min="200" max="16000"/>
      <default>800</default>
      <summary>Height of the window</summary>
    </key>
    <key name="maximized" type="b">
      <default>false</default>
      <summary>Whether the window is maximized</summary>
    </key>
    <key name="inspector-shown" type="b">
      <default>true</default>
      <summary>Whether the inspector is shown</summary>
    </key>
    <key name="inspector-width" type="i">
      <range min="1" max="16000"/>
      <default>270</default>
      <summary>Width of the inspector</summary>
    </key>
    <key name="tables-shown" type="b">
      <default>true</default>
      <summary>Whether the tables are shown</summary>
    </key>
    <key name="tables-height" type="i">
      <range min="0" max="16000"/>
      <default>0</default>
      <summary>Height of the tables</summary>
      <description>With 0, they take a share of the window.</description>
    </key>
    <key name="clock" enum="org.threadline.Threadline.Clock">
      <default>'start'</default>
      <summary>The clock that times are given in</summary>
      <description>Time from the start of the trace, the tracer’s clock, or the time of day.</description>
    </key>
    <key name="color-by-cpu" type="b">
      <default>false</default>
      <summary>Whether running threads are coloured by CPU, and not by state</summary>
    </key>
    <key name="arrows" type="b">
      <default>true</default>
      <summary>Whether wake-up arrows are drawn</summary>
    </key>
    <key name="row-order" enum="org.threadline.Threadline.RowOrder">
      <default>'birth'</default>
      <summary>What threads are sorted by</summary>
    </key>
    <key name="flat-rows" type="b">
      <default>false</default>
      <summary>Whether threads are a flat list, and not a tree by parentage</summary>
    </key>
    <key name="source-folders" type="aay">
      <default>[]</default>
      <summary>The folders in which source files are looked for, the newest first</summary>
    </key>
    <key name="recent-traces" type="aaay">
      <default>[]</default>
      <summary>The traces on the start page</summary>
      <description>The newest first. Each is the list of absolute paths that were open together.</description>
    </key>
  </schema>
</schemalist>
