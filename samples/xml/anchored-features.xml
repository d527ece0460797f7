<?xml version='1.0' encoding='UTF-8'?>
<!-- Features hold no coordinates. The lake uses its image's anchor, and the yard's function has its own. -->
<Scene version="1">
  <ImageLibrary>
    <Image id="aerial" href="textures/aerial.png">
      <ImageAnchor>
        <Location x="0" y="0" z="0"/>
        <Location x="0" y="100" z="0"/>
        <Location x="100" y="100" z="0"/>
      </ImageAnchor>
    </Image>
    <Image id="brick" href="textures/brick.png"/>
  </ImageLibrary>
  <Feature name="county">
    <Feature name="lake" kind="areal">
      <ImageMappingFunction image="aerial" domain="OTW"/>
      <Location x="10" y="20" z="0"/>
      <Location x="55" y="8" z="0"/>
      <Location x="66" y="60" z="0"/>
      <Location x="42" y="92" z="0"/>
      <Location x="6" y="70" z="0"/>
    </Feature>
    <Feature name="yard" kind="areal">
      <ImageMappingFunction image="brick" domain="OTW">
        <ImageAnchor>
          <Location x="72" y="10" z="0"/>
          <Location x="72" y="22" z="0"/>
          <Location x="84" y="22" z="0"/>
        </ImageAnchor>
      </ImageMappingFunction>
      <Location x="72" y="10" z="0"/>
      <Location x="96" y="10" z="0"/>
      <Location x="96" y="46" z="0"/>
      <Location x="72" y="46" z="0"/>
    </Feature>
  </Feature>
</Scene>
