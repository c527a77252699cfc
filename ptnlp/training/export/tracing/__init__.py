"""Translating a torch module to an ONNX graph, by watching the torch functions that it calls."""
