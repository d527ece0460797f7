<?xml version="1.0" encoding="UTF-8"?>
<!-- Every element of format version 1. Users have stored such files: this one must always load, unchanged. -->
<Scene version="1" units="feet">
  <ImageLibrary>
    <Image id="wall" href="wall.png" domain="OTW Thermal">
      <ImageAnchor><Location x="0" y="0" z="0"/><Location x="0" y="9" z="0"/><Location x="9" y="9" z="0"/></ImageAnchor>
    </Image>
  </ImageLibrary>
  <MaterialLibrary>
    <Material id="steel" name="Steel" ambient="0.5 0.5 0.5" diffuse="0.6 0.6 0.7" specular="1 1 1" emissive="0 0 0.1"
              shininess="40" alpha="0.9" images="wall" layers="1"/>
  </MaterialLibrary>
  <LightPointStyleLibrary>
    <LightPointStyle id="taxi" name="Taxiway" directions="two" intensity="0.5" min-pixels="2" max-pixels="6" size="0.3" image="wall"/>
  </LightPointStyleLibrary>
  <ColourTable><Colour r="1" g="0.5" b="0"/></ColourTable>
  <PropertySetLibrary>
    <PropertySet id="bricks" material="steel"><ImageMappingFunction image="wall"/><Colour r="1" g="0" b="0"/></PropertySet>
  </PropertySetLibrary>
  <ModelLibrary>
    <Model id="sign" name="road sign">
      <Polygon billboard="axis" two-sided="true" blended="true" transparency="0.25">
        <Vertex x="0" y="0" z="0"/><Vertex x="1" y="0" z="0"/><Vertex x="0" y="0" z="1"/>
      </Polygon>
    </Model>
  </ModelLibrary>
  <Geometry name="site" comment="two&#10;lines &amp; &lt;markup&gt;" domain="OTW" lit="true" flat-shaded="false" priority="2">
    <TextureCoordinateTable start-index="0">
      <TextureCoordinate s="0.1" t="0.2"/>
      <TextureCoordinateSet><TextureCoordinate s="0" t="0"/><TextureCoordinate s="1" t="1" layer="3"/></TextureCoordinateSet>
    </TextureCoordinateTable>
    <Polygon name="wall" style="outlined" roles="terrain" detail-image="wall" vertex-colours="true">
      <ImageMappingFunction image="wall" method="blend" wrap-s="clamp" wrap-t="mirror" intensity="0.5" gain="0.1"/>
      <ImageMappingFunction image="wall" layer="3" detail="true" bump="true" domain="NVG"/>
      <Colour r="0.1" g="0.2" b="0.3" a="0.4"/><BlendColour r="0" g="1" b="0"/><AlternateColour r="0" g="0" b="1"/>
      <Vertex x="0" y="0" z="0" texture-coordinate-index="1"><Normal x="0" y="0" z="1"/><Colour r="1" g="1" b="0"/></Vertex>
      <Vertex x="1" y="0" z="0" texture-coordinate-index="1"/>
      <Vertex x="1" y="1" z="0">
        <TextureCoordinate s="1" t="1"/><TextureCoordinate s="2" t="2" layer="3"/>
        <MorphVertex x="1" y="1" z="2"><TextureCoordinate s="1" t="1"/><TextureCoordinate s="3" t="3" layer="3"/></MorphVertex>
      </Vertex>
      <TackPoint x="0.7" y="0.3" z="0"><TextureCoordinate s="0.7" t="0.3"/><TextureCoordinate s="0" t="0" layer="3"/></TackPoint>
      <Line name="crack" inherit="false"><Vertex x="0" y="0" z="0"/><Vertex x="1" y="1" z="0"/></Line>
    </Polygon>
    <Point name="spot" x="1" y="2" z="3" property-sets="bricks" texture-coordinate-index="0"><Colour r="1" g="0" b="1"/></Point>
    <Ellipse hidden="true"><Location x="0" y="0" z="0"/><Location x="2" y="0" z="0"/><Location x="0" y="1" z="0"/></Ellipse>
    <Geometry name="states" hide-at="dusk night">
      <LevelOfDetail near="10" far="500" centre="1 2 3" transition="5" significant-size="0.5" additive="true"/>
      <Switch current="1"><Mask name="both" show="0 1"/><Mask name="none"/></Switch>
      <Mesh>
        <MeshPart shape="triangle-fan"><Vertex x="0" y="0" z="0"/><Vertex x="1" y="0" z="0"/><Vertex x="1" y="1" z="0"/></MeshPart>
      </Mesh>
      <Use ref="lamps"/>
    </Geometry>
    <Geometry name="rotor">
      <DegreeOfFreedom origin="0 0 0" x-axis-point="1 0 0" xy-plane-point="0 1 0">
        <Motion kind="translate-z" current="1" min="0" max="2" step="0.5" limited="true"/>
      </DegreeOfFreedom>
      <Animation direction="backward" swing="true" loops="2" seconds="1.5" last-frame-seconds="0.5"/>
      <Instance model="sign">
        <Transform><Scale x="2"/><Rotate axis="z" degrees="90"/><Translate x="10"/></Transform>
      </Instance>
      <Use ref="lamps"/>
    </Geometry>
    <External name="annex" href="annex.xml" node="door" inherits="images colours"/>
  </Geometry>
  <Feature name="river" kind="linear" property-sets="bricks"><Location x="0" y="0" z="0"/><Location x="5" y="5" z="0"/></Feature>
  <NodeLibrary>
    <Geometry id="lamps" name="lamps">
      <Transform copies="2"><Matrix values="1 0 0 0  0 1 0 0  0 0 1 0  5 0 0 1"/></Transform>
      <LightPointSystem intensity="0.5" state="random" enabled="false"/>
      <LightPoints light-point-style="taxi" direction="0 1 0"><Vertex x="0" y="0" z="0"/></LightPoints>
    </Geometry>
  </NodeLibrary>
</Scene>
