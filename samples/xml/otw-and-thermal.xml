<?xml version='1.0' encoding='UTF-8'?>
<!-- A picture for the eye and one for the thermal sensor, so each vertex has two coordinates. -->
<Scene version="1">
  <ImageLibrary>
    <Image id="brick" href="textures/brick.png"/>
    <Image id="thermal" href="textures/thermal.png"/>
  </ImageLibrary>
  <Geometry name="wall">
    <ImageMappingFunction image="brick" domain="OTW"/>
    <ImageMappingFunction image="thermal" domain="Thermal"/>
    <Polygon name="triangle">
      <Vertex x="0" y="0" z="0">
        <TextureCoordinate s="0" t="0"/>
        <TextureCoordinate s="0" t="0"/>
      </Vertex>
      <Vertex x="1" y="0" z="0">
        <TextureCoordinate s="1" t="0"/>
        <TextureCoordinate s="1" t="0"/>
      </Vertex>
      <Vertex x="0" y="1" z="0">
        <TextureCoordinate s="0" t="1"/>
        <TextureCoordinate s="0" t="1"/>
      </Vertex>
    </Polygon>
  </Geometry>
</Scene>
