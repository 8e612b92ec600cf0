"""Trains a stage of PointNet++ to tell spheres, cubes and discs apart."""

import torch
from torch import Tensor, nn

from weft.torch.pytorch3d import ball_query, sample_farthest_points  # in place of pytorch3d.ops


def make_clouds(count: int, device: str) -> tuple[Tensor, Tensor]:
    directions = torch.randn(count, 256, 3)
    spheres = directions / directions.norm(dim=2, keepdim=True)
    cubes = directions / directions.abs().amax(2, keepdim=True)
    discs = spheres * torch.tensor([1.0, 1.0, 0.0])
    shapes = torch.randint(3, (count,))
    clouds = torch.stack([spheres, cubes, discs])[shapes, torch.arange(count)]
    return clouds.to(device), shapes.to(device)


class Classifier(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.local = nn.Sequential(nn.Linear(6, 32), nn.ReLU(), nn.Linear(32, 32))
        self.head = nn.Sequential(nn.ReLU(), nn.Linear(32, 3))

    def forward(self, clouds: Tensor) -> Tensor:
        centres, _ = sample_farthest_points(clouds, K=16, random_start_point=self.training)
        _, idx, members = ball_query(centres, clouds, K=16, radius=0.6)
        features = self.local(torch.cat([members, members - centres[:, :, None]], dim=3))
        pooled = features.masked_fill(idx[..., None] < 0, -torch.inf).amax(2)
        return self.head(pooled.amax(1))


def main() -> None:
    torch.manual_seed(0)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    model = Classifier().to(device)
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
    for _ in range(60):
        clouds, shapes = make_clouds(16, device)
        optimizer.zero_grad()
        nn.functional.cross_entropy(model(clouds), shapes).backward()
        optimizer.step()
    clouds, shapes = make_clouds(100, device)
    right = model.eval()(clouds).argmax(1) == shapes
    print(f"accuracy on new clouds: {right.float().mean():.3f}")


if __name__ == "__main__":
    main()
