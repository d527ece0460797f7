<?xml version='1.0' encoding='UTF-8'?>
<!-- A spherical function needs an anchor (centre, pole, seam) and forbids coordinates. -->
<Scene version="1">
  <ImageLibrary>
    <Image id="aerial" href="textures/aerial.png"/>
  </ImageLibrary>
  <Geometry name="globe">
    <ImageMappingFunction image="aerial" domain="OTW" projection="spherical">
      <ImageAnchor>
        <Location x="0" y="0" z="0"/>
        <Location x="0" y="0" z="1"/>
        <Location x="1" y="0" z="0"/>
      </ImageAnchor>
    </ImageMappingFunction>
    <Polygon>
      <Vertex x="0" y="0" z="-1"/>
      <Vertex x="0.3314" y="0.1913" z="-0.9239"/>
      <Vertex x="0.3827" y="0" z="-0.9239"/>
    </Polygon>
    <Polygon>
      <Vertex x="0" y="0" z="-1"/>
      <Vertex x="0.1913" y="0.3314" z="-0.9239"/>
      <Vertex x="0.3314" y="0.1913" z="-0.9239"/>
    </Polygon>
    <Polygon>
      <Vertex x="0" y="0" z="-1"/>
      <Vertex x="0" y="0.3827" z="-0.9239"/>
      <Vertex x="0.1913" y="0.3314" z="-0.9239"/>
    </Polygon>
    <Polygon>
      <Vertex x="0" y="0" z="-1"/>
      <Vertex x="-0.1913" y="0.3314" z="-0.9239"/>
      <Vertex x="0" y="0.3827" z="-0.9239"/>
    </Polygon>
    <Polygon>
      <Vertex x="0" y="0" z="-1"/>
      <Vertex x="-0.3314" y="0.1913" z="-0.9239"/>
      <Vertex x="-0.1913" y="0.3314" z="-0.9239"/>
    </Polygon>
    <Polygon>
      <Vertex x="0" y="0" z="-1"/>
      <Vertex x="-0.3827" y="0" z="-0.9239"/>
      <Vertex x="-0.3314" y="0.1913" z="-0.9239"/>
    </Polygon>
    <Polygon>
      <Vertex x="0" y="0" z="-1"/>
      <Vertex x="-0.3314" y="-0.1913" z="-0.9239"/>
      <Vertex x="-0.3827" y="0" z="-0.9239"/>
    </Polygon>
    <Polygon>
      <Vertex x="0" y="0" z="-1"/>
      <Vertex x="-0.1913" y="-0.3314" z="-0.9239"/>
      <Vertex x="-0.3314" y="-0.1913" z="-0.9239"/>
    </Polygon>
    <Polygon>
      <Vertex x="0" y="0" z="-1"/>
      <Vertex x="0" y="-0.3827" z="-0.9239"/>
      <Vertex x="-0.1913" y="-0.3314" z="-0.9239"/>
    </Polygon>
    <Polygon>
      <Vertex x="0" y="0" z="-1"/>
      <Vertex x="0.1913" y="-0.3314" z="-0.9239"/>
      <Vertex x="0" y="-0.3827" z="-0.9239"/>
    </Polygon>
    <Polygon>
      <Vertex x="0" y="0" z="-1"/>
      <Vertex x="0.3314" y="-0.1913" z="-0.9239"/>
      <Vertex x="0.1913" y="-0.3314" z="-0.9239"/>
    </Polygon>
    <Polygon>
      <Vertex x="0" y="0" z="-1"/>
      <Vertex x="0.3827" y="0" z="-0.9239"/>
      <Vertex x="0.3314" y="-0.1913" z="-0.9239"/>
    </Polygon>
    <Polygon>
      <Vertex x="0.3827" y="0" z="-0.9239"/>
      <Vertex x="0.3314" y="0.1913" z="-0.9239"/>
      <Vertex x="0.6124" y="0.3536" z="-0.7071"/>
      <Vertex x="0.7071" y="0" z="-0.7071"/>
    </Polygon>
    <Polygon>
      <Vertex x="0.3314" y="0.1913" z="-0.9239"/>
      <Vertex x="0.1913" y="0.3314" z="-0.9239"/>
      <Vertex x="0.3536" y="0.6124" z="-0.7071"/>
      <Vertex x="0.6124" y="0.3536" z="-0.7071"/>
    </Polygon>
    <Polygon>
      <Vertex x="0.1913" y="0.3314" z="-0.9239"/>
      <Vertex x="0" y="0.3827" z="-0.9239"/>
      <Vertex x="0" y="0.7071" z="-0.7071"/>
      <Vertex x="0.3536" y="0.6124" z="-0.7071"/>
    </Polygon>
    <Polygon>
      <Vertex x="0" y="0.3827" z="-0.9239"/>
      <Vertex x="-0.1913" y="0.3314" z="-0.9239"/>
      <Vertex x="-0.3536" y="0.6124" z="-0.7071"/>
      <Vertex x="0" y="0.7071" z="-0.7071"/>
    </Polygon>
    <Polygon>
      <Vertex x="-0.1913" y="0.3314" z="-0.9239"/>
      <Vertex x="-0.3314" y="0.1913" z="-0.9239"/>
      <Vertex x="-0.6124" y="0.3536" z="-0.7071"/>
      <Vertex x="-0.3536" y="0.6124" z="-0.7071"/>
    </Polygon>
    <Polygon>
      <Vertex x="-0.3314" y="0.1913" z="-0.9239"/>
      <Vertex x="-0.3827" y="0" z="-0.9239"/>
      <Vertex x="-0.7071" y="0" z="-0.7071"/>
      <Vertex x="-0.6124" y="0.3536" z="-0.7071"/>
    </Polygon>
    <Polygon>
      <Vertex x="-0.3827" y="0" z="-0.9239"/>
      <Vertex x="-0.3314" y="-0.1913" z="-0.9239"/>
      <Vertex x="-0.6124" y="-0.3536" z="-0.7071"/>
      <Vertex x="-0.7071" y="0" z="-0.7071"/>
    </Polygon>
    <Polygon>
      <Vertex x="-0.3314" y="-0.1913" z="-0.9239"/>
      <Vertex x="-0.1913" y="-0.3314" z="-0.9239"/>
      <Vertex x="-0.3536" y="-0.6124" z="-0.7071"/>
      <Vertex x="-0.6124" y="-0.3536" z="-0.7071"/>
    </Polygon>
    <Polygon>
      <Vertex x="-0.1913" y="-0.3314" z="-0.9239"/>
      <Vertex x="0" y="-0.3827" z="-0.9239"/>
      <Vertex x="0" y="-0.7071" z="-0.7071"/>
      <Vertex x="-0.3536" y="-0.6124" z="-0.7071"/>
    </Polygon>
    <Polygon>
      <Vertex x="0" y="-0.3827" z="-0.9239"/>
      <Vertex x="0.1913" y="-0.3314" z="-0.9239"/>
      <Vertex x="0.3536" y="-0.6124" z="-0.7071"/>
      <Vertex x="0" y="-0.7071" z="-0.7071"/>
    </Polygon>
    <Polygon>
      <Vertex x="0.1913" y="-0.3314" z="-0.9239"/>
      <Vertex x="0.3314" y="-0.1913" z="-0.9239"/>
      <Vertex x="0.6124" y="-0.3536" z="-0.7071"/>
      <Vertex x="0.3536" y="-0.6124" z="-0.7071"/>
    </Polygon>
    <Polygon>
      <Vertex x="0.3314" y="-0.1913" z="-0.9239"/>
      <Vertex x="0.3827" y="0" z="-0.9239"/>
      <Vertex x="0.7071" y="0" z="-0.7071"/>
      <Vertex x="0.6124" y="-0.3536" z="-0.7071"/>
    </Polygon>
    <Polygon>
      <Vertex x="0.7071" y="0" z="-0.7071"/>
      <Vertex x="0.6124" y="0.3536" z="-0.7071"/>
      <Vertex x="0.8001" y="0.4619" z="-0.3827"/>
      <Vertex x="0.9239" y="0" z="-0.3827"/>
    </Polygon>
    <Polygon>
      <Vertex x="0.6124" y="0.3536" z="-0.7071"/>
      <Vertex x="0.3536" y="0.6124" z="-0.7071"/>
      <Vertex x="0.4619" y="0.8001" z="-0.3827"/>
      <Vertex x="0.8001" y="0.4619" z="-0.3827"/>
    </Polygon>
    <Polygon>
      <Vertex x="0.3536" y="0.6124" z="-0.7071"/>
      <Vertex x="0" y="0.7071" z="-0.7071"/>
      <Vertex x="0" y="0.9239" z="-0.3827"/>
      <Vertex x="0.4619" y="0.8001" z="-0.3827"/>
    </Polygon>
    <Polygon>
      <Vertex x="0" y="0.7071" z="-0.7071"/>
      <Vertex x="-0.3536" y="0.6124" z="-0.7071"/>
      <Vertex x="-0.4619" y="0.8001" z="-0.3827"/>
      <Vertex x="0" y="0.9239" z="-0.3827"/>
    </Polygon>
    <Polygon>
      <Vertex x="-0.3536" y="0.6124" z="-0.7071"/>
      <Vertex x="-0.6124" y="0.3536" z="-0.7071"/>
      <Vertex x="-0.8001" y="0.4619" z="-0.3827"/>
      <Vertex x="-0.4619" y="0.8001" z="-0.3827"/>
    </Polygon>
    <Polygon>
      <Vertex x="-0.6124" y="0.3536" z="-0.7071"/>
      <Vertex x="-0.7071" y="0" z="-0.7071"/>
      <Vertex x="-0.9239" y="0" z="-0.3827"/>
      <Vertex x="-0.8001" y="0.4619" z="-0.3827"/>
    </Polygon>
    <Polygon>
      <Vertex x="-0.7071" y="0" z="-0.7071"/>
      <Vertex x="-0.6124" y="-0.3536" z="-0.7071"/>
      <Vertex x="-0.8001" y="-0.4619" z="-0.3827"/>
      <Vertex x="-0.9239" y="0" z="-0.3827"/>
    </Polygon>
    <Polygon>
      <Vertex x="-0.6124" y="-0.3536" z="-0.7071"/>
      <Vertex x="-0.3536" y="-0.6124" z="-0.7071"/>
      <Vertex x="-0.4619" y="-0.8001" z="-0.3827"/>
      <Vertex x="-0.8001" y="-0.4619" z="-0.3827"/>
    </Polygon>
    <Polygon>
      <Vertex x="-0.3536" y="-0.6124" z="-0.7071"/>
      <Vertex x="0" y="-0.7071" z="-0.7071"/>
      <Vertex x="0" y="-0.9239" z="-0.3827"/>
      <Vertex x="-0.4619" y="-0.8001" z="-0.3827"/>
    </Polygon>
    <Polygon>
      <Vertex x="0" y="-0.7071" z="-0.7071"/>
      <Vertex x="0.3536" y="-0.6124" z="-0.7071"/>
      <Vertex x="0.4619" y="-0.8001" z="-0.3827"/>
      <Vertex x="0" y="-0.9239" z="-0.3827"/>
    </Polygon>
    <Polygon>
      <Vertex x="0.3536" y="-0.6124" z="-0.7071"/>
      <Vertex x="0.6124" y="-0.3536" z="-0.7071"/>
      <Vertex x="0.8001" y="-0.4619" z="-0.3827"/>
      <Vertex x="0.4619" y="-0.8001" z="-0.3827"/>
    </Polygon>
    <Polygon>
      <Vertex x="0.6124" y="-0.3536" z="-0.7071"/>
      <Vertex x="0.7071" y="0" z="-0.7071"/>
      <Vertex x="0.9239" y="0" z="-0.3827"/>
      <Vertex x="0.8001" y="-0.4619" z="-0.3827"/>
    </Polygon>
    <Polygon>
      <Vertex x="0.9239" y="0" z="-0.3827"/>
      <Vertex x="0.8001" y="0.4619" z="-0.3827"/>
      <Vertex x="0.866" y="0.5" z="0"/>
      <Vertex x="1" y="0" z="0"/>
    </Polygon>
    <Polygon>
      <Vertex x="0.8001" y="0.4619" z="-0.3827"/>
      <Vertex x="0.4619" y="0.8001" z="-0.3827"/>
      <Vertex x="0.5" y="0.866" z="0"/>
      <Vertex x="0.866" y="0.5" z="0"/>
    </Polygon>
    <Polygon>
      <Vertex x="0.4619" y="0.8001" z="-0.3827"/>
      <Vertex x="0" y="0.9239" z="-0.3827"/>
      <Vertex x="0" y="1" z="0"/>
      <Vertex x="0.5" y="0.866" z="0"/>
    </Polygon>
    <Polygon>
      <Vertex x="0" y="0.9239" z="-0.3827"/>
      <Vertex x="-0.4619" y="0.8001" z="-0.3827"/>
      <Vertex x="-0.5" y="0.866" z="0"/>
      <Vertex x="0" y="1" z="0"/>
    </Polygon>
    <Polygon>
      <Vertex x="-0.4619" y="0.8001" z="-0.3827"/>
      <Vertex x="-0.8001" y="0.4619" z="-0.3827"/>
      <Vertex x="-0.866" y="0.5" z="0"/>
      <Vertex x="-0.5" y="0.866" z="0"/>
    </Polygon>
    <Polygon>
      <Vertex x="-0.8001" y="0.4619" z="-0.3827"/>
      <Vertex x="-0.9239" y="0" z="-0.3827"/>
      <Vertex x="-1" y="0" z="0"/>
      <Vertex x="-0.866" y="0.5" z="0"/>
    </Polygon>
    <Polygon>
      <Vertex x="-0.9239" y="0" z="-0.3827"/>
      <Vertex x="-0.8001" y="-0.4619" z="-0.3827"/>
      <Vertex x="-0.866" y="-0.5" z="0"/>
      <Vertex x="-1" y="0" z="0"/>
    </Polygon>
    <Polygon>
      <Vertex x="-0.8001" y="-0.4619" z="-0.3827"/>
      <Vertex x="-0.4619" y="-0.8001" z="-0.3827"/>
      <Vertex x="-0.5" y="-0.866" z="0"/>
      <Vertex x="-0.866" y="-0.5" z="0"/>
    </Polygon>
    <Polygon>
      <Vertex x="-0.4619" y="-0.8001" z="-0.3827"/>
      <Vertex x="0" y="-0.9239" z="-0.3827"/>
      <Vertex x="0" y="-1" z="0"/>
      <Vertex x="-0.5" y="-0.866" z="0"/>
    </Polygon>
    <Polygon>
      <Vertex x="0" y="-0.9239" z="-0.3827"/>
      <Vertex x="0.4619" y="-0.8001" z="-0.3827"/>
      <Vertex x="0.5" y="-0.866" z="0"/>
      <Vertex x="0" y="-1" z="0"/>
    </Polygon>
    <Polygon>
      <Vertex x="0.4619" y="-0.8001" z="-0.3827"/>
      <Vertex x="0.8001" y="-0.4619" z="-0.3827"/>
      <Vertex x="0.866" y="-0.5" z="0"/>
      <Vertex x="0.5" y="-0.866" z="0"/>
    </Polygon>
    <Polygon>
      <Vertex x="0.8001" y="-0.4619" z="-0.3827"/>
      <Vertex x="0.9239" y="0" z="-0.3827"/>
      <Vertex x="1" y="0" z="0"/>
      <Vertex x="0.866" y="-0.5" z="0"/>
    </Polygon>
    <Polygon>
      <Vertex x="1" y="0" z="0"/>
      <Vertex x="0.866" y="0.5" z="0"/>
      <Vertex x="0.8001" y="0.4619" z="0.3827"/>
      <Vertex x="0.9239" y="0" z="0.3827"/>
    </Polygon>
    <Polygon>
      <Vertex x="0.866" y="0.5" z="0"/>
      <Vertex x="0.5" y="0.866" z="0"/>
      <Vertex x="0.4619" y="0.8001" z="0.3827"/>
      <Vertex x="0.8001" y="0.4619" z="0.3827"/>
    </Polygon>
    <Polygon>
      <Vertex x="0.5" y="0.866" z="0"/>
      <Vertex x="0" y="1" z="0"/>
      <Vertex x="0" y="0.9239" z="0.3827"/>
      <Vertex x="0.4619" y="0.8001" z="0.3827"/>
    </Polygon>
    <Polygon>
      <Vertex x="0" y="1" z="0"/>
      <Vertex x="-0.5" y="0.866" z="0"/>
      <Vertex x="-0.4619" y="0.8001" z="0.3827"/>
      <Vertex x="0" y="0.9239" z="0.3827"/>
    </Polygon>
    <Polygon>
      <Vertex x="-0.5" y="0.866" z="0"/>
      <Vertex x="-0.866" y="0.5" z="0"/>
      <Vertex x="-0.8001" y="0.4619" z="0.3827"/>
      <Vertex x="-0.4619" y="0.8001" z="0.3827"/>
    </Polygon>
    <Polygon>
      <Vertex x="-0.866" y="0.5" z="0"/>
      <Vertex x="-1" y="0" z="0"/>
      <Vertex x="-0.9239" y="0" z="0.3827"/>
      <Vertex x="-0.8001" y="0.4619" z="0.3827"/>
    </Polygon>
    <Polygon>
      <Vertex x="-1" y="0" z="0"/>
      <Vertex x="-0.866" y="-0.5" z="0"/>
      <Vertex x="-0.8001" y="-0.4619" z="0.3827"/>
      <Vertex x="-0.9239" y="0" z="0.3827"/>
    </Polygon>
    <Polygon>
      <Vertex x="-0.866" y="-0.5" z="0"/>
      <Vertex x="-0.5" y="-0.866" z="0"/>
      <Vertex x="-0.4619" y="-0.8001" z="0.3827"/>
      <Vertex x="-0.8001" y="-0.4619" z="0.3827"/>
    </Polygon>
    <Polygon>
      <Vertex x="-0.5" y="-0.866" z="0"/>
      <Vertex x="0" y="-1" z="0"/>
      <Vertex x="0" y="-0.9239" z="0.3827"/>
      <Vertex x="-0.4619" y="-0.8001" z="0.3827"/>
    </Polygon>
    <Polygon>
      <Vertex x="0" y="-1" z="0"/>
      <Vertex x="0.5" y="-0.866" z="0"/>
      <Vertex x="0.4619" y="-0.8001" z="0.3827"/>
      <Vertex x="0" y="-0.9239" z="0.3827"/>
    </Polygon>
    <Polygon>
      <Vertex x="0.5" y="-0.866" z="0"/>
      <Vertex x="0.866" y="-0.5" z="0"/>
      <Vertex x="0.8001" y="-0.4619" z="0.3827"/>
      <Vertex x="0.4619" y="-0.8001" z="0.3827"/>
    </Polygon>
    <Polygon>
      <Vertex x="0.866" y="-0.5" z="0"/>
      <Vertex x="1" y="0" z="0"/>
      <Vertex x="0.9239" y="0" z="0.3827"/>
      <Vertex x="0.8001" y="-0.4619" z="0.3827"/>
    </Polygon>
    <Polygon>
      <Vertex x="0.9239" y="0" z="0.3827"/>
      <Vertex x="0.8001" y="0.4619" z="0.3827"/>
      <Vertex x="0.6124" y="0.3536" z="0.7071"/>
      <Vertex x="0.7071" y="0" z="0.7071"/>
    </Polygon>
    <Polygon>
      <Vertex x="0.8001" y="0.4619" z="0.3827"/>
      <Vertex x="0.4619" y="0.8001" z="0.3827"/>
      <Vertex x="0.3536" y="0.6124" z="0.7071"/>
      <Vertex x="0.6124" y="0.3536" z="0.7071"/>
    </Polygon>
    <Polygon>
      <Vertex x="0.4619" y="0.8001" z="0.3827"/>
      <Vertex x="0" y="0.9239" z="0.3827"/>
      <Vertex x="0" y="0.7071" z="0.7071"/>
      <Vertex x="0.3536" y="0.6124" z="0.7071"/>
    </Polygon>
    <Polygon>
      <Vertex x="0" y="0.9239" z="0.3827"/>
      <Vertex x="-0.4619" y="0.8001" z="0.3827"/>
      <Vertex x="-0.3536" y="0.6124" z="0.7071"/>
      <Vertex x="0" y="0.7071" z="0.7071"/>
    </Polygon>
    <Polygon>
      <Vertex x="-0.4619" y="0.8001" z="0.3827"/>
      <Vertex x="-0.8001" y="0.4619" z="0.3827"/>
      <Vertex x="-0.6124" y="0.3536" z="0.7071"/>
      <Vertex x="-0.3536" y="0.6124" z="0.7071"/>
    </Polygon>
    <Polygon>
      <Vertex x="-0.8001" y="0.4619" z="0.3827"/>
      <Vertex x="-0.9239" y="0" z="0.3827"/>
      <Vertex x="-0.7071" y="0" z="0.7071"/>
      <Vertex x="-0.6124" y="0.3536" z="0.7071"/>
    </Polygon>
    <Polygon>
      <Vertex x="-0.9239" y="0" z="0.3827"/>
      <Vertex x="-0.8001" y="-0.4619" z="0.3827"/>
      <Vertex x="-0.6124" y="-0.3536" z="0.7071"/>
      <Vertex x="-0.7071" y="0" z="0.7071"/>
    </Polygon>
    <Polygon>
      <Vertex x="-0.8001" y="-0.4619" z="0.3827"/>
      <Vertex x="-0.4619" y="-0.8001" z="0.3827"/>
      <Vertex x="-0.3536" y="-0.6124" z="0.7071"/>
      <Vertex x="-0.6124" y="-0.3536" z="0.7071"/>
    </Polygon>
    <Polygon>
      <Vertex x="-0.4619" y="-0.8001" z="0.3827"/>
      <Vertex x="0" y="-0.9239" z="0.3827"/>
      <Vertex x="0" y="-0.7071" z="0.7071"/>
      <Vertex x="-0.3536" y="-0.6124" z="0.7071"/>
    </Polygon>
    <Polygon>
      <Vertex x="0" y="-0.9239" z="0.3827"/>
      <Vertex x="0.4619" y="-0.8001" z="0.3827"/>
      <Vertex x="0.3536" y="-0.6124" z="0.7071"/>
      <Vertex x="0" y="-0.7071" z="0.7071"/>
    </Polygon>
    <Polygon>
      <Vertex x="0.4619" y="-0.8001" z="0.3827"/>
      <Vertex x="0.8001" y="-0.4619" z="0.3827"/>
      <Vertex x="0.6124" y="-0.3536" z="0.7071"/>
      <Vertex x="0.3536" y="-0.6124" z="0.7071"/>
    </Polygon>
    <Polygon>
      <Vertex x="0.8001" y="-0.4619" z="0.3827"/>
      <Vertex x="0.9239" y="0" z="0.3827"/>
      <Vertex x="0.7071" y="0" z="0.7071"/>
      <Vertex x="0.6124" y="-0.3536" z="0.7071"/>
    </Polygon>
    <Polygon>
      <Vertex x="0.7071" y="0" z="0.7071"/>
      <Vertex x="0.6124" y="0.3536" z="0.7071"/>
      <Vertex x="0.3314" y="0.1913" z="0.9239"/>
      <Vertex x="0.3827" y="0" z="0.9239"/>
    </Polygon>
    <Polygon>
      <Vertex x="0.6124" y="0.3536" z="0.7071"/>
      <Vertex x="0.3536" y="0.6124" z="0.7071"/>
      <Vertex x="0.1913" y="0.3314" z="0.9239"/>
      <Vertex x="0.3314" y="0.1913" z="0.9239"/>
    </Polygon>
    <Polygon>
      <Vertex x="0.3536" y="0.6124" z="0.7071"/>
      <Vertex x="0" y="0.7071" z="0.7071"/>
      <Vertex x="0" y="0.3827" z="0.9239"/>
      <Vertex x="0.1913" y="0.3314" z="0.9239"/>
    </Polygon>
    <Polygon>
      <Vertex x="0" y="0.7071" z="0.7071"/>
      <Vertex x="-0.3536" y="0.6124" z="0.7071"/>
      <Vertex x="-0.1913" y="0.3314" z="0.9239"/>
      <Vertex x="0" y="0.3827" z="0.9239"/>
    </Polygon>
    <Polygon>
      <Vertex x="-0.3536" y="0.6124" z="0.7071"/>
      <Vertex x="-0.6124" y="0.3536" z="0.7071"/>
      <Vertex x="-0.3314" y="0.1913" z="0.9239"/>
      <Vertex x="-0.1913" y="0.3314" z="0.9239"/>
    </Polygon>
    <Polygon>
      <Vertex x="-0.6124" y="0.3536" z="0.7071"/>
      <Vertex x="-0.7071" y="0" z="0.7071"/>
      <Vertex x="-0.3827" y="0" z="0.9239"/>
      <Vertex x="-0.3314" y="0.1913" z="0.9239"/>
    </Polygon>
    <Polygon>
      <Vertex x="-0.7071" y="0" z="0.7071"/>
      <Vertex x="-0.6124" y="-0.3536" z="0.7071"/>
      <Vertex x="-0.3314" y="-0.1913" z="0.9239"/>
      <Vertex x="-0.3827" y="0" z="0.9239"/>
    </Polygon>
    <Polygon>
      <Vertex x="-0.6124" y="-0.3536" z="0.7071"/>
      <Vertex x="-0.3536" y="-0.6124" z="0.7071"/>
      <Vertex x="-0.1913" y="-0.3314" z="0.9239"/>
      <Vertex x="-0.3314" y="-0.1913" z="0.9239"/>
    </Polygon>
    <Polygon>
      <Vertex x="-0.3536" y="-0.6124" z="0.7071"/>
      <Vertex x="0" y="-0.7071" z="0.7071"/>
      <Vertex x="0" y="-0.3827" z="0.9239"/>
      <Vertex x="-0.1913" y="-0.3314" z="0.9239"/>
    </Polygon>
    <Polygon>
      <Vertex x="0" y="-0.7071" z="0.7071"/>
      <Vertex x="0.3536" y="-0.6124" z="0.7071"/>
      <Vertex x="0.1913" y="-0.3314" z="0.9239"/>
      <Vertex x="0" y="-0.3827" z="0.9239"/>
    </Polygon>
    <Polygon>
      <Vertex x="0.3536" y="-0.6124" z="0.7071"/>
      <Vertex x="0.6124" y="-0.3536" z="0.7071"/>
      <Vertex x="0.3314" y="-0.1913" z="0.9239"/>
      <Vertex x="0.1913" y="-0.3314" z="0.9239"/>
    </Polygon>
    <Polygon>
      <Vertex x="0.6124" y="-0.3536" z="0.7071"/>
      <Vertex x="0.7071" y="0" z="0.7071"/>
      <Vertex x="0.3827" y="0" z="0.9239"/>
      <Vertex x="0.3314" y="-0.1913" z="0.9239"/>
    </Polygon>
    <Polygon>
      <Vertex x="0.3827" y="0" z="0.9239"/>
      <Vertex x="0.3314" y="0.1913" z="0.9239"/>
      <Vertex x="0" y="0" z="1"/>
    </Polygon>
    <Polygon>
      <Vertex x="0.3314" y="0.1913" z="0.9239"/>
      <Vertex x="0.1913" y="0.3314" z="0.9239"/>
      <Vertex x="0" y="0" z="1"/>
    </Polygon>
    <Polygon>
      <Vertex x="0.1913" y="0.3314" z="0.9239"/>
      <Vertex x="0" y="0.3827" z="0.9239"/>
      <Vertex x="0" y="0" z="1"/>
    </Polygon>
    <Polygon>
      <Vertex x="0" y="0.3827" z="0.9239"/>
      <Vertex x="-0.1913" y="0.3314" z="0.9239"/>
      <Vertex x="0" y="0" z="1"/>
    </Polygon>
    <Polygon>
      <Vertex x="-0.1913" y="0.3314" z="0.9239"/>
      <Vertex x="-0.3314" y="0.1913" z="0.9239"/>
      <Vertex x="0" y="0" z="1"/>
    </Polygon>
    <Polygon>
      <Vertex x="-0.3314" y="0.1913" z="0.9239"/>
      <Vertex x="-0.3827" y="0" z="0.9239"/>
      <Vertex x="0" y="0" z="1"/>
    </Polygon>
    <Polygon>
      <Vertex x="-0.3827" y="0" z="0.9239"/>
      <Vertex x="-0.3314" y="-0.1913" z="0.9239"/>
      <Vertex x="0" y="0" z="1"/>
    </Polygon>
    <Polygon>
      <Vertex x="-0.3314" y="-0.1913" z="0.9239"/>
      <Vertex x="-0.1913" y="-0.3314" z="0.9239"/>
      <Vertex x="0" y="0" z="1"/>
    </Polygon>
    <Polygon>
      <Vertex x="-0.1913" y="-0.3314" z="0.9239"/>
      <Vertex x="0" y="-0.3827" z="0.9239"/>
      <Vertex x="0" y="0" z="1"/>
    </Polygon>
    <Polygon>
      <Vertex x="0" y="-0.3827" z="0.9239"/>
      <Vertex x="0.1913" y="-0.3314" z="0.9239"/>
      <Vertex x="0" y="0" z="1"/>
    </Polygon>
    <Polygon>
      <Vertex x="0.1913" y="-0.3314" z="0.9239"/>
      <Vertex x="0.3314" y="-0.1913" z="0.9239"/>
      <Vertex x="0" y="0" z="1"/>
    </Polygon>
    <Polygon>
      <Vertex x="0.3314" y="-0.1913" z="0.9239"/>
      <Vertex x="0.3827" y="0" z="0.9239"/>
      <Vertex x="0" y="0" z="1"/>
    </Polygon>
  </Geometry>
</Scene>
