<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-isobar-capture">
    <comment>Isobar capture</comment>
    <icon name="org.isobar.Isobar"/>
    <glob pattern="*.isobar"/>
    <magic priority="50">
      <match type="string" offset="0" value="ISOBAR">
        <match type="byte" offset="7" value="0"/>
      </match>
    </magic>
  </mime-type>
</mime-info>
