<?xml version='1.0' encoding='UTF-8'?>
<!-- Nothing says where the image goes on the feature. -->
<Scene version="1">
  <ImageLibrary>
    <Image id="brick" href="../xml/textures/brick.png"/>
  </ImageLibrary>
  <Feature name="yard" kind="areal">
    <ImageMappingFunction image="brick" domain="OTW"/>
    <Location x="0" y="0" z="0"/>
    <Location x="1" y="0" z="0"/>
    <Location x="0" y="1" z="0"/>
  </Feature>
</Scene>
