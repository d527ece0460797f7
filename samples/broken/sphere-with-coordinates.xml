<?xml version='1.0' encoding='UTF-8'?>
<!-- A spherical function forbids texture coordinates. -->
<Scene version="1">
  <ImageLibrary>
    <Image id="brick" href="../xml/textures/brick.png"/>
  </ImageLibrary>
  <Geometry name="dome">
    <ImageMappingFunction image="brick" domain="OTW" projection="spherical">
      <ImageAnchor>
        <Location x="0" y="0" z="-1"/>
        <Location x="0" y="0" z="1"/>
        <Location x="1" y="0" z="-1"/>
      </ImageAnchor>
    </ImageMappingFunction>
    <Polygon name="triangle">
      <Vertex x="0" y="0" z="0">
        <TextureCoordinate s="0" t="0"/>
      </Vertex>
      <Vertex x="1" y="0" z="0">
        <TextureCoordinate s="1" t="0"/>
      </Vertex>
      <Vertex x="0" y="1" z="0">
        <TextureCoordinate s="0" t="1"/>
      </Vertex>
    </Polygon>
  </Geometry>
</Scene>
