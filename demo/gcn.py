"""Trains a graph convolutional network to tell a vertex's block from a few labelled vertices."""

import torch
from torch import Tensor, nn

import weft
import weft.torch

VERTICES, BLOCKS, FEATURES, LABELLED = 2000, 4, 16, 80


def make_graph() -> tuple[Tensor, Tensor, Tensor]:
    """D^-1/2 (A + I) D^-1/2, features that alone say little, and each vertex's block."""
    blocks = torch.arange(VERTICES) % BLOCKS
    chance = torch.where(blocks[:, None] == blocks, 0.012, 0.001)
    edges = torch.rand(VERTICES, VERTICES) < chance
    adjacency = (edges | edges.T | torch.eye(VERTICES, dtype=torch.bool)).float()
    scale = adjacency.sum(1).rsqrt()
    features = torch.randn(VERTICES, FEATURES) + torch.eye(BLOCKS, FEATURES)[blocks]
    return (scale[:, None] * adjacency * scale).to_sparse(), features, blocks


class GCN(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.first = nn.Linear(FEATURES, 32)
        self.second = nn.Linear(32, BLOCKS)

    def forward(self, graph: weft.Matrix, features: Tensor) -> Tensor:
        hidden = weft.torch.spmm(graph, self.first(features)).relu()
        return weft.torch.spmm(graph, self.second(hidden))


def main() -> None:
    torch.manual_seed(0)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    adjacency, features, blocks = (tensor.to(device) for tensor in make_graph())
    graph = weft.Matrix(adjacency)  # checked, transposed and planned once for all steps
    model = GCN().to(device)
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
    for _ in range(60):
        optimizer.zero_grad()
        scores = model(graph, features)
        nn.functional.cross_entropy(scores[:LABELLED], blocks[:LABELLED]).backward()
        optimizer.step()
    right = model(graph, features).argmax(1) == blocks
    print(f"accuracy on the unlabelled vertices: {right[LABELLED:].float().mean():.3f}")


if __name__ == "__main__":
    main()
