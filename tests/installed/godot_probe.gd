# Opens the project's main scene, casts a ray down at each point in probe.json, and takes a picture.
extends SceneTree


func _initialize():
	var scene = load(ProjectSettings.get_setting("application/run/main_scene")).instantiate()
	root.add_child(scene)
	await physics_frame
	await physics_frame
	var space = scene.get_world_3d().direct_space_state
	var heights = []
	for point in JSON.parse_string(FileAccess.get_file_as_string("res://probe.json")):
		var top = Vector3(point[0], 5000, -point[1])
		var ray = PhysicsRayQueryParameters3D.create(top, top + 10000 * Vector3.DOWN)
		heights.append(space.intersect_ray(ray).position.y)
	FileAccess.open("res://heights.json", FileAccess.WRITE).store_string(JSON.stringify(heights))
	await RenderingServer.frame_post_draw
	root.get_texture().get_image().save_png("res://godot.png")
	quit()
