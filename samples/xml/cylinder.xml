<?xml version='1.0' encoding='UTF-8'?>
<!-- A cylindrical function needs an anchor (centre, top, seam) and forbids coordinates. -->
<Scene version="1">
  <ImageLibrary>
    <Image id="brick" href="textures/brick.png"/>
  </ImageLibrary>
  <Geometry name="silo">
    <ImageMappingFunction image="brick" domain="OTW" projection="cylindrical">
      <ImageAnchor>
        <Location x="0" y="0" z="0"/>
        <Location x="0" y="0" z="1"/>
        <Location x="1" y="0" z="0"/>
      </ImageAnchor>
    </ImageMappingFunction>
    <Polygon>
      <Vertex x="1" y="0" z="-1"/>
      <Vertex x="0.9239" y="0.3827" z="-1"/>
      <Vertex x="0.9239" y="0.3827" z="1"/>
      <Vertex x="1" y="0" z="1"/>
    </Polygon>
    <Polygon>
      <Vertex x="0.9239" y="0.3827" z="-1"/>
      <Vertex x="0.7071" y="0.7071" z="-1"/>
      <Vertex x="0.7071" y="0.7071" z="1"/>
      <Vertex x="0.9239" y="0.3827" z="1"/>
    </Polygon>
    <Polygon>
      <Vertex x="0.7071" y="0.7071" z="-1"/>
      <Vertex x="0.3827" y="0.9239" z="-1"/>
      <Vertex x="0.3827" y="0.9239" z="1"/>
      <Vertex x="0.7071" y="0.7071" z="1"/>
    </Polygon>
    <Polygon>
      <Vertex x="0.3827" y="0.9239" z="-1"/>
      <Vertex x="0" y="1" z="-1"/>
      <Vertex x="0" y="1" z="1"/>
      <Vertex x="0.3827" y="0.9239" z="1"/>
    </Polygon>
    <Polygon>
      <Vertex x="0" y="1" z="-1"/>
      <Vertex x="-0.3827" y="0.9239" z="-1"/>
      <Vertex x="-0.3827" y="0.9239" z="1"/>
      <Vertex x="0" y="1" z="1"/>
    </Polygon>
    <Polygon>
      <Vertex x="-0.3827" y="0.9239" z="-1"/>
      <Vertex x="-0.7071" y="0.7071" z="-1"/>
      <Vertex x="-0.7071" y="0.7071" z="1"/>
      <Vertex x="-0.3827" y="0.9239" z="1"/>
    </Polygon>
    <Polygon>
      <Vertex x="-0.7071" y="0.7071" z="-1"/>
      <Vertex x="-0.9239" y="0.3827" z="-1"/>
      <Vertex x="-0.9239" y="0.3827" z="1"/>
      <Vertex x="-0.7071" y="0.7071" z="1"/>
    </Polygon>
    <Polygon>
      <Vertex x="-0.9239" y="0.3827" z="-1"/>
      <Vertex x="-1" y="0" z="-1"/>
      <Vertex x="-1" y="0" z="1"/>
      <Vertex x="-0.9239" y="0.3827" z="1"/>
    </Polygon>
    <Polygon>
      <Vertex x="-1" y="0" z="-1"/>
      <Vertex x="-0.9239" y="-0.3827" z="-1"/>
      <Vertex x="-0.9239" y="-0.3827" z="1"/>
      <Vertex x="-1" y="0" z="1"/>
    </Polygon>
    <Polygon>
      <Vertex x="-0.9239" y="-0.3827" z="-1"/>
      <Vertex x="-0.7071" y="-0.7071" z="-1"/>
      <Vertex x="-0.7071" y="-0.7071" z="1"/>
      <Vertex x="-0.9239" y="-0.3827" z="1"/>
    </Polygon>
    <Polygon>
      <Vertex x="-0.7071" y="-0.7071" z="-1"/>
      <Vertex x="-0.3827" y="-0.9239" z="-1"/>
      <Vertex x="-0.3827" y="-0.9239" z="1"/>
      <Vertex x="-0.7071" y="-0.7071" z="1"/>
    </Polygon>
    <Polygon>
      <Vertex x="-0.3827" y="-0.9239" z="-1"/>
      <Vertex x="0" y="-1" z="-1"/>
      <Vertex x="0" y="-1" z="1"/>
      <Vertex x="-0.3827" y="-0.9239" z="1"/>
    </Polygon>
    <Polygon>
      <Vertex x="0" y="-1" z="-1"/>
      <Vertex x="0.3827" y="-0.9239" z="-1"/>
      <Vertex x="0.3827" y="-0.9239" z="1"/>
      <Vertex x="0" y="-1" z="1"/>
    </Polygon>
    <Polygon>
      <Vertex x="0.3827" y="-0.9239" z="-1"/>
      <Vertex x="0.7071" y="-0.7071" z="-1"/>
      <Vertex x="0.7071" y="-0.7071" z="1"/>
      <Vertex x="0.3827" y="-0.9239" z="1"/>
    </Polygon>
    <Polygon>
      <Vertex x="0.7071" y="-0.7071" z="-1"/>
      <Vertex x="0.9239" y="-0.3827" z="-1"/>
      <Vertex x="0.9239" y="-0.3827" z="1"/>
      <Vertex x="0.7071" y="-0.7071" z="1"/>
    </Polygon>
    <Polygon>
      <Vertex x="0.9239" y="-0.3827" z="-1"/>
      <Vertex x="1" y="0" z="-1"/>
      <Vertex x="1" y="0" z="1"/>
      <Vertex x="0.9239" y="-0.3827" z="1"/>
    </Polygon>
  </Geometry>
</Scene>
