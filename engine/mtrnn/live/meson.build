engine_sources += files('c-header.c', 'export.c', 'onnx-encoder.c', 'onnx-graph.c', 'onnx.c', 'step.c')
engine_sources += gnome.compile_resources('live-resources', 'live.gresource.xml', c_name: 'plt_live')
