"""Transformers on a processor, through ONNX Runtime. Nothing here imports torch or transformers."""
