"""The stand-ins for PyTorch3D and pointops, beside brute force under each one's conventions."""

import pytest
import torch
from support import DEVICES
from torch.autograd import gradcheck
from torch.testing import assert_close

from weft.torch import pointops, pytorch3d


@pytest.fixture(params=DEVICES)
def clouds(request):
    torch.manual_seed(0)
    return torch.rand(2, 30, 3, dtype=torch.float64).to(request.param)


def farthest(cloud, k):
    picks = [0]
    while len(picks) < min(k, len(cloud)):
        picks.append(int(torch.cdist(cloud, cloud[picks]).amin(1).argmax()))
    return picks


def test_pytorch3d_samples(clouds):
    points, idx = pytorch3d.sample_farthest_points(clouds, torch.tensor([3, 30]), K=[5, 4])
    assert idx.tolist() == [farthest(clouds[0, :3], 5) + [-1, -1], farthest(clouds[1], 4) + [-1]]
    assert_close(points[1, :4], clouds[1, idx[1, :4]])
    assert not points[0, 3:].any()
    draws = []
    for seed in (1, 1, 2):
        torch.manual_seed(seed)
        draws.append(
            pytorch3d.sample_farthest_points(clouds, K=2, random_start_point=True)[1].tolist()
        )
    assert draws[0] == draws[1] != draws[2]


@pytest.mark.parametrize("norm", [1, 2])
def test_pytorch3d_knn(clouds, norm):
    queries, lengths = 1 - clouds[:, :4], (torch.tensor([4, 3]), torch.tensor([30, 2]))
    found = pytorch3d.knn_points(queries, clouds, *lengths, norm=norm, K=3, return_nn=True)
    dists, idx = (torch.cdist(queries[0], clouds[0], norm) ** norm).topk(3, largest=False)
    assert_close((found.dists[0], found.idx[0], found.knn[0]), (dists, idx, clouds[0][idx]))
    for padding in (
        found.dists[1, 3],
        found.dists[1, :, 2],
        found.idx[1, :, 2],
        found.knn[1, :, 2],
    ):
        assert not padding.any()
    assert gradcheck(
        lambda p1, p2: pytorch3d.knn_points(p1, p2, *lengths, norm=norm, K=3).dists,
        (queries.requires_grad_(), clouds.requires_grad_()),
        fast_mode=True,
        nondet_tol=1e-12,
    )


def test_pytorch3d_ball_query(clouds):
    found = pytorch3d.ball_query(clouds[:, :5], clouds, K=4, radius=0.35)
    squares = torch.cdist(clouds[1, :5], clouds[1]) ** 2
    for row, idx, dists in zip(squares, found.idx[1], found.dists[1]):
        inside = (row < 0.35**2).nonzero()[:4, 0]
        assert idx.tolist() == inside.tolist() + [-1] * (4 - len(inside))
        assert_close(dists, torch.where(idx >= 0, row[idx], 0))


@pytest.fixture
def packed(clouds):
    return clouds.flatten(0, 1).float(), torch.tensor(
        [2, 60], dtype=torch.int32, device=clouds.device
    )


def test_pointops_samples(packed):
    xyz, offset = packed
    idx = pointops.farthest_point_sampling(xyz, offset, offset.new_tensor([3, 8]))
    assert idx.dtype == torch.int32
    assert idx.tolist() == [0, 1, 0] + [2 + pick for pick in farthest(xyz[2:], 5)]
    assert torch.equal(pointops.batch2offset(pointops.offset2batch(offset)), offset)


def test_pointops_searches(packed):
    xyz, offset = packed
    distances, order = torch.cdist(xyz[2:].double(), xyz[2:].double()).float().sort()
    idx, dist = pointops.knn_query(3, xyz, offset)
    assert_close((idx[2:], dist[2:]), (order[:, :3].int() + 2, distances[:, :3]))
    assert (idx[0, 2], dist[0, 2]) == (-1, 1e5)

    spread, _ = pointops.ball_query(4, 0.7, 0.2, xyz, offset)
    drawn, _ = pointops.random_ball_query(4, 0.7, 0.2, xyz, offset)
    inside = 2 + order[0][(distances[0] < 1e-3) | (distances[0] >= 0.2) & (distances[0] < 0.7)]
    assert spread[2].tolist() == [inside[rank * len(inside) // 4] for rank in range(4)]
    assert len(set(drawn[2].tolist()) & set(inside.tolist())) == 4


def test_pointops_groups_and_interpolates(packed):
    xyz, offset = packed
    feat = torch.rand(60, 5).to(xyz.device)
    grouped, idx = pointops.knn_query_and_group(feat, xyz, offset, nsample=3, with_xyz=True)
    expected = torch.cat([xyz[idx] - xyz[:, None], feat[idx]], -1) * (idx >= 0)[..., None]
    assert_close(grouped, expected)
    assert_close(pointops.interpolation(xyz, xyz, feat, offset, offset), feat)
    middle = (xyz[:1] + xyz[1:2]) / 2
    between = pointops.interpolation(xyz, middle, feat, offset, offset.new_tensor([1, 1]))
    assert_close(between[0], feat[:2].mean(0))
