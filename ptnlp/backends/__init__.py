"""Running a saved network, in ONNX Runtime or in torch."""
