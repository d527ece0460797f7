<?xml version="1.0" encoding="UTF-8"?>
<!-- The PEX elements and lights of format version 1. This file, too, must always load, unchanged. -->
<Scene version="1">
  <ImageLibrary>
    <Image id="wall" href="wall.png" signature="colour"/>
    <Image id="block" href="wall.png" dimensions="3" depth="2"/>
  </ImageLibrary>
  <InteriorBundleTable phigs-mode="true">
    <InteriorBundle index="1" style="texture" style-index="2" reflection-model="ambient-diffuse-specular" interpolation="normal">
      <SurfaceColour r="1" g="0" b="0" a="0.5"/>
      <ReflectionAttributes ambient="0.2" diffuse="0.7" specular="0.4" concentration="12" transmission="0.1">
        <SpecularColour type="rgb8" r="255" g="128" b="0"/>
      </ReflectionAttributes>
      <SurfaceApproximation method="chordal-size-wc" u-tolerance="0.1" v-tolerance="0.2"/>
      <SurfaceCharacteristics type="iso-curves" u-curves="3" v-curves="4" placement="non-uniform"/>
      <BackFace style="pattern" reflection-model="ambient"><SurfaceColour index="0"/></BackFace>
    </InteriorBundle>
    <InteriorBundle index="65535" mask="surface-characteristics back-style">
      <SurfaceCharacteristics type="wc-level-curves" origin="0 0 0" direction="0 0 1" parameters="1 2.5"/>
    </InteriorBundle>
  </InteriorBundleTable>
  <TextureMappingTable>
    <TextureMapping index="1" image="block" rendering-control="pre-light" parameterization="float-data" fp-data-index="1"
                    composition="blend-env-color" channel-selector="2" min-sample="weighted-between-mipmaps"
                    mag-sample="weighted-base" t0-boundary="clamp-explicit" t1-boundary="mirror" t2-boundary="clamp-boundary"
                    clamp-method="color" depth-bias="-0.5" t0-frequency="0.5" t1-frequency="0.25" t2-frequency="0">
      <OrientationMatrix values="2 0 0 0.5  0 2 0 0  0 0 1 0  0 0 0 1" hints="affine"/>
      <EnvironmentColour hue="0.5" saturation="1" value="1"/>
      <BackgroundColour hue="0.25" lightness="0.5" saturation="1"/>
      <ClampColour r="0" g="0" b="1"/>
    </TextureMapping>
    <TextureMapping index="2" image="wall">
      <ReflectionMatrix values="0 1 0 0  0 0 1 0  1 0 0 0  0 0 0 1"/>
    </TextureMapping>
  </TextureMappingTable>
  <PatternTable><Pattern index="1" image="wall"/></PatternTable>
  <ColourTable><Colour r="0" g="0.5" b="0"/></ColourTable>
  <LightLibrary>
    <Light kind="ambient" colour="0.2 0.2 0.3"/>
    <Light kind="spot" location="0 0 5" direction="0 0.1 -1" attenuation="1 0.1" concentration="4" spread="30"/>
  </LightLibrary>
  <Geometry name="panel">
    <Interior bundled="all-5-1" bundle-index="1" back-bundle-index="1" reflectance-bundle-index="1"
              back-reflectance-bundle-index="1" surface-bundle-index="65535" distinguish="true" culling="none"
              active-textures="1 2" back-active-textures=""/>
    <Polygon>
      <Interior style="solid"><BackFace style="empty"/></Interior>
      <Vertex x="0" y="0" z="0" uv="0 0" float-data="9 0 0 0"/>
      <Vertex x="1" y="0" z="0" uv="1 0" float-data="9 1 0 0 7"/>
      <Vertex x="1" y="1" z="0" float-data="9 1 1 1"/>
    </Polygon>
  </Geometry>
</Scene>
