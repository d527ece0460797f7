<?xml version='1.0' encoding='UTF-8'?>
<!-- Vertices name their coordinates by index. Entries 1 to 4 are single, and 5 to 8 are sets of two. -->
<Scene version="1">
  <ImageLibrary>
    <Image id="brick" href="textures/brick.png"/>
    <Image id="thermal" href="textures/thermal.png"/>
  </ImageLibrary>
  <Geometry name="walls">
    <TextureCoordinateTable>
      <TextureCoordinate s="0" t="0"/>
      <TextureCoordinate s="1" t="0"/>
      <TextureCoordinate s="1" t="1"/>
      <TextureCoordinate s="0" t="1"/>
      <TextureCoordinateSet>
        <TextureCoordinate s="0" t="0"/>
        <TextureCoordinate s="0" t="0"/>
      </TextureCoordinateSet>
      <TextureCoordinateSet>
        <TextureCoordinate s="1" t="0"/>
        <TextureCoordinate s="1" t="0"/>
      </TextureCoordinateSet>
      <TextureCoordinateSet>
        <TextureCoordinate s="1" t="1"/>
        <TextureCoordinate s="1" t="1"/>
      </TextureCoordinateSet>
      <TextureCoordinateSet>
        <TextureCoordinate s="0" t="1"/>
        <TextureCoordinate s="0" t="1"/>
      </TextureCoordinateSet>
    </TextureCoordinateTable>
    <Polygon name="cold">
      <ImageMappingFunction image="brick" domain="OTW"/>
      <Vertex x="0" y="0" z="0" texture-coordinate-index="1"/>
      <Vertex x="1" y="0" z="0" texture-coordinate-index="2"/>
      <Vertex x="1" y="1" z="0" texture-coordinate-index="3"/>
      <Vertex x="0" y="1" z="0" texture-coordinate-index="4"/>
    </Polygon>
    <Polygon name="heated">
      <ImageMappingFunction image="brick" domain="OTW"/>
      <ImageMappingFunction image="thermal" domain="Thermal"/>
      <Vertex x="1.25" y="0" z="0" texture-coordinate-index="5"/>
      <Vertex x="2.25" y="0" z="0" texture-coordinate-index="6"/>
      <Vertex x="2.25" y="1" z="0" texture-coordinate-index="7"/>
      <Vertex x="1.25" y="1" z="0" texture-coordinate-index="8"/>
    </Polygon>
  </Geometry>
</Scene>
