<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-perf-data">
    <comment>perf recording</comment>
    <glob pattern="perf.data"/>
    <magic priority="60">
      <match type="string" offset="0" value="PERFILE2"/>
      <match type="string" offset="0" value="2ELIFREP"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-trace-cmd">
    <comment>trace-cmd recording</comment>
    <glob pattern="trace.dat"/>
    <magic priority="60">
      <match type="string" offset="0" value="\x17\x08\x44tracing"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-ctf-metadata">
    <comment>CTF trace</comment>
    <magic priority="60">
      <match type="little32" offset="0" value="0x75d11d57"/>
      <match type="big32" offset="0" value="0x75d11d57"/>
      <match type="string" offset="0" value="/* CTF 1.8"/>
      <match type="string" offset="0" value="\x1e{">
        <match type="string" offset="2:128" value="&quot;preamble&quot;"/>
      </match>
    </magic>
  </mime-type>
  <mime-type type="text/x-ftrace">
    <comment>ftrace text</comment>
    <sub-class-of type="text/plain"/>
    <magic priority="60">
      <match type="string" offset="0" value="# tracer: "/>
    </magic>
  </mime-type>
  <mime-type type="application/x-trace-event+json">
    <comment>Trace Event JSON</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="*.trace.json"/>
    <magic priority="60">
      <match type="string" offset="0:64" value="&quot;traceEvents&quot;"/>
    </magic>
  </mime-type>
</mime-info>
