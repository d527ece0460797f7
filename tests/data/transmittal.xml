<?xml version="1.0" encoding="UTF-8"?>
<!-- The words that a scene converted from STF adds. Users have stored such files: this one must always load. -->
<Scene version="1" converted-from="stf">
  <ImageLibrary>
    <Image id="library" href="" unresolved="true"/>
  </ImageLibrary>
  <Geometry name="inherits from another transmittal" unresolved="true">
    <Point x="0" y="0" z="0"><TextureCoordinate s="0" t="0"/></Point>
  </Geometry>
  <Feature name="anchored by another transmittal" kind="point">
    <ImageMappingFunction image="library" domain="OTW"/>
    <Location x="0" y="0" z="0"/>
  </Feature>
</Scene>
