"""A picture of one finding: `stage` has the meshes, `focus` and `viewpoint` aim the camera, and `painting` draws."""
