//! Holds sweeps to parry's distances, the broad phase to a double loop, and flight to the projectile formula.

use glam::{Vec2, Vec3};
use parry2d::shape::SharedShape;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::*;

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() }
}

fn place(range: f32) -> impl Strategy<Value = Vec2> {
    (-range..range, -range..range).prop_map(Vec2::from)
}

fn outline() -> impl Strategy<Value = Outline> {
    let polygon = (3..9usize, 2.0..40f32, 2.0..40f32, place(10.0), any::<bool>()).prop_map(|(n, w, h, off, flip)| {
        let turn = std::f64::consts::TAU / n as f64 * if flip { -1.0 } else { 1.0 };
        Outline::Polygon((0..n).map(|i| heading(i as f64 * turn).as_vec2() * Vec2::new(w, h) + off).collect())
    });
    prop_oneof![
        Just(Outline::Point),
        (0.5..30f32).prop_map(Outline::Circle),
        (0.5..80f32, 0.5..80f32).prop_map(|(w, h)| Outline::Box(Vec3::new(w, h, 0.0))),
        (0.5..15f32, 0.5..60f32).prop_map(|(radius, length)| Outline::Capsule { radius, length }),
        polygon,
    ]
}

#[derive(Debug)]
struct Body {
    outline: Outline,
    from: Vec2,
    to: Vec2,
    angle: f32,
    turn: f32,
}

fn body() -> impl Strategy<Value = Body> {
    let angle = prop_oneof![Just(0.0), -4.0..4f32];
    let turn = prop_oneof![3 => Just(0.0), 1 => -7.0..7f32];
    (outline(), place(90.0), place(90.0), angle, turn).prop_map(|(outline, from, to, angle, turn)| Body {
        outline,
        from,
        to,
        angle,
        turn,
    })
}

impl Body {
    fn mover<'a>(&self, shape: &'a Shape) -> Mover<'a> {
        Mover::new(shape, self.from, self.to, self.angle, self.angle + self.turn)
    }

    fn twin(&self, time: f32) -> (parry2d::math::Pose, SharedShape) {
        let point = |p: Vec2| parry2d::math::Vector::new(p.x, p.y);
        let shape = match &self.outline {
            Outline::Point => SharedShape::ball(0.0),
            Outline::Circle(radius) => SharedShape::ball(*radius),
            Outline::Box(size) => SharedShape::cuboid(size.x / 2.0, size.y / 2.0),
            Outline::Capsule { radius, length } => SharedShape::capsule_y(length / 2.0, *radius),
            Outline::Polygon(points) => {
                SharedShape::convex_hull(&points.iter().copied().map(point).collect::<Vec<_>>()).unwrap()
            }
        };
        (parry2d::math::Pose::new(point(self.from.lerp(self.to, time)), self.angle + self.turn * time), shape)
    }
}

fn twin_distance(a: &Body, b: &Body, time: f32) -> f32 {
    let ((pose_a, a), (pose_b, b)) = (a.twin(time), b.twin(time));
    match parry2d::query::contact(&pose_a, &*a, &pose_b, &*b, 1e4).unwrap() {
        Some(contact) => contact.dist,
        None => parry2d::query::distance(&pose_a, &*a, &pose_b, &*b).unwrap().distance,
    }
}

fn boxes() -> impl Strategy<Value = Vec<Bounds>> {
    let centre = prop_oneof![8 => place(300.0), 1 => place(1e6), 1 => Just(Vec2::ZERO)];
    let half = prop_oneof![8 => place(12.0), 1 => place(900.0), 1 => Just(Vec2::ZERO)];
    prop::collection::vec((centre, half).prop_map(|(c, h)| Bounds::between(c - h, c + h)), 0..300)
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn a_sweep_finds_the_first_contact_that_small_steps_find(a in body(), b in body()) {
        let shapes = [&a, &b].map(|body| Shape::new(&body.outline).unwrap());
        let (mover_a, mover_b) = (a.mover(&shapes[0]), b.mover(&shapes[1]));
        let impact = sweep(&mover_a, &mover_b, 0.0, 0.0..1.0);
        let clear_until = impact.map_or(1.1, |impact| impact.time as f32);
        for time in (0..=200).map(|step| step as f32 / 200.0).take_while(|time| *time < clear_until) {
            prop_assert!(twin_distance(&a, &b, time) > -0.05, "missed an overlap at {time}: {impact:?}");
        }
        if let Some(impact) = impact {
            prop_assert!(twin_distance(&a, &b, impact.time as f32) < 0.05);
            prop_assert!(mover_a.bounds().meets(&mover_b.bounds()));
            let nudged = Mover { from: mover_a.from + impact.normal * 0.5, ..mover_a };
            let gain = gap(&nudged, &mover_b, impact.time).distance - gap(&mover_a, &mover_b, impact.time).distance;
            prop_assert!((gain - 0.5).abs() < 0.01, "the normal must lead straight out, but gained {gain}");
        }
        let swapped = sweep(&mover_b, &mover_a, 0.0, 0.0..1.0);
        prop_assert_eq!(swapped.map(|impact| Impact { normal: -impact.normal, ..impact }), impact);
    }

    #[test]
    fn nothing_tunnels_through_a_thin_wall(outline in outline(), speed in 200.0..1e8f32, share in 0.4..0.6f32) {
        let (shape, wall) = (Shape::new(&outline).unwrap(), Shape::new(&Outline::Box(Vec3::new(0.01, 400.0, 0.0))).unwrap());
        let shot = Mover::new(&shape, Vec2::X * -speed * share, Vec2::X * speed * (1.0 - share), 0.3, 0.3);
        let impact = sweep(&shot, &Mover::still(&wall, Vec2::ZERO, 0.0), 0.0, 0.0..1.0);
        prop_assert_eq!(impact.map(|impact| impact.normal.round()), Some(glam::DVec3::NEG_X));
    }

    #[test]
    fn flight_follows_the_projectile_formula(vel in place(900.0), gravity in place(1000.0), ticks in 1..300u32) {
        let forces = Forces::new(gravity.extend(0.0), 0.0);
        let (end, _) = (0..ticks).fold((Vec3::ZERO, vel.extend(0.0)), |(p, v), _| (p + forces.travel(v), forces.accelerate(v)));
        let time = ticks as f32 / 60.0;
        prop_assert!(end.truncate().distance(vel * time + gravity * (0.5 * time * time)) < 0.1);
    }

    #[test]
    fn an_aimed_shot_meets_a_moving_target(target in place(400.0), run in place(80.0), drag in 0.0..0.3f32, high: bool) {
        let forces = Forces::new(Vec3::Y * 500.0, drag);
        let (target, target_vel) = (target.extend(0.0), run.extend(0.0));
        let aim = Aim { from: Vec3::ZERO, forces, target, target_vel, target_forces: Forces::NONE };
        let launch = aim.solve(if high { Pace::High(1200.0) } else { Pace::Low(1200.0) }).unwrap();
        let ticks = launch.seconds as f32 * 60.0;
        let (pos, vel) = (0..ticks as u32).fold((Vec3::ZERO, launch.vel), |(p, v), _| (p + forces.travel(v), forces.accelerate(v)));
        let arrival = pos + forces.travel(vel) * ticks.fract();
        prop_assert!(arrival.distance(target + target_vel * launch.seconds as f32) < 0.1);
        prop_assert!((launch.vel.length() - 1200.0).abs() < 0.1);
        prop_assert_eq!(launch.seconds > 2.0, high);
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_cover_clears_no_point_that_a_shape_comes_near_and_most_others(
        bodies in prop::collection::vec(body(), 1..20),
        (length, angle) in (10.0..9000f32, -4.0..4f32),
        far in prop_oneof![Just(Vec2::ZERO), place(1e6)],
        points in prop::collection::vec(place(1.0), 600),
    ) {
        let plank = Body { outline: Outline::Box(Vec3::new(length, 9.0, 0.0)), from: far, to: far, angle, turn: 0.0 };
        let bodies: Vec<_> = bodies.into_iter().chain([plank]).collect();
        let shapes: Vec<_> = bodies.iter().map(|body| Shape::new(&body.outline).unwrap()).collect();
        let movers: Vec<_> = bodies.iter().zip(&shapes).map(|(body, shape)| body.mover(shape)).collect();
        let boxes: Vec<_> = movers.iter().map(Mover::bounds).collect();
        let along = |it: &Vec2| far + Vec2::from_angle(angle).rotate(*it * Vec2::new(length * 0.6, 15.0));
        let spread = |(number, it): (usize, &Vec2)| [*it * 150.0, along(it), *it * 30_000.0][number % 3];
        let points: Vec<_> = points.iter().enumerate().map(spread).map(|it| [it.x, it.y, 0.0, 0.0]).collect();
        let (mut near, square) = (Vec::new(), Shape::new(&Outline::Box(Vec3::splat(6.0))).unwrap());
        Cover::new(&boxes, 3.0, |item| Some(movers[item])).unwrap().sift::<1>(&points, &mut near);
        for (place, [x, y, ..]) in (0..).zip(&points).filter(|(place, _)| !near.contains(place)) {
            let around = Mover::still(&square, Vec2::new(*x, *y), 0.0);
            prop_assert!(movers.iter().all(|mover| sweep(&around, mover, 0.0, 0.0..1.0).is_none()), "point {}", place);
        }
        prop_assert!(near.iter().filter(|place| *place % 3 == 2).count() < 40);
    }

    #[test]
    fn the_broad_phase_agrees_with_a_double_loop(boxes in boxes(), areas in boxes()) {
        let mut grid = Grid::default();
        grid.rebuild(&areas);
        grid.rebuild(&boxes);
        let meeting = |area: Bounds| (0..boxes.len() as u32).filter(|&i| boxes[i as usize].meets(&area)).collect::<Vec<_>>();
        let mut pairs = Vec::new();
        for share in [0..boxes.len() / 3, boxes.len() / 3..boxes.len()] {
            grid.pairs(share, |a, b| {
                pairs.push((a.min(b), a.max(b)));
                true
            });
        }
        pairs.sort_unstable();
        let expected = (0..).zip(&boxes).flat_map(|(a, area)| meeting(*area).into_iter().filter(move |b| *b > a).map(move |b| (a, b)));
        prop_assert_eq!(pairs, expected.collect::<Vec<_>>());
        let corners: Vec<_> = areas.iter().map(|area| [area.min.x, area.min.y, 0.0, 0.0]).collect();
        let cover = Cover::new(&boxes, 8.0, |_| None);
        let mut near = Vec::new();
        if let Some(cover) = &cover {
            cover.sift::<1>(&corners, &mut near);
        }
        for (place, area) in (0..).zip(areas) {
            let mut found = Vec::new();
            grid.query(&area, |item| found.push(item));
            found.sort_unstable();
            prop_assert_eq!(found, meeting(area));
            if cover.is_some() && !near.contains(&place) {
                prop_assert!(meeting(Bounds::between(area.min, area.min).grown(Vec2::splat(8.0))).is_empty());
            }
        }
    }
}

#[test]
fn a_target_beyond_the_range_of_a_speed_has_no_launch() {
    // On level ground the range is speed² / gravity: 1000 here.
    let at = |x: f32| Aim {
        from: Vec3::ZERO,
        forces: Forces::new(Vec3::Y * 250.0, 0.0),
        target: Vec3::X * x,
        target_vel: Vec3::ZERO,
        target_forces: Forces::NONE,
    };
    assert!(at(995.0).solve(Pace::Low(500.0)).is_some());
    assert_eq!(at(1005.0).solve(Pace::Low(500.0)), None);
}

#[test]
fn a_dented_crossed_or_flat_polygon_is_refused() {
    let polygon =
        |points: &[(f32, f32)]| Shape::new(&Outline::Polygon(points.iter().copied().map(Vec2::from).collect()));
    assert_eq!(polygon(&[(0., 0.), (9., 0.), (2., 2.), (0., 9.)]), Err(ShapeError::Concave));
    assert_eq!(polygon(&[(0., -9.), (5., 7.), (-8., -3.), (8., -3.), (-5., 7.)]), Err(ShapeError::Concave));
    assert_eq!(polygon(&[(0., 0.), (1., 1.), (2., 2.)]), Err(ShapeError::Corners));
    assert_eq!(polygon(&[(0., 0.), (4., 0.), (9., 0.), (0., 9.), (0., 0.)]).unwrap().corners().len(), 3);
}

/// A shape in space, and parry's twin of it.
fn solid() -> impl Strategy<Value = (Shape, parry3d::shape::SharedShape)> {
    use parry3d::shape::SharedShape as Twin;
    (0..4, 0.2f32..3.0, 0.2f32..3.0, 0.2f32..3.0).prop_map(|(sort, x, y, z)| {
        let wedge = vec![Vec2::new(-x, -y), Vec2::new(x, -y), Vec2::new(x, y)];
        let depth = Vec2::new(x, y).length();
        let corners: Vec<_> = wedge.iter().flat_map(|it| [it.extend(depth), it.extend(-depth)]).collect();
        let (outline, twin) = match sort {
            0 => (Outline::Circle(x), Twin::ball(x)),
            1 => (Outline::Capsule { radius: x, length: y }, Twin::capsule_y(y / 2.0, x)),
            2 => (Outline::Box(Vec3::new(x, y, z) * 2.0), Twin::cuboid(x, y, z)),
            _ => (Outline::Polygon(wedge), Twin::convex_hull(&corners).unwrap()),
        };
        (Shape::new(&outline).unwrap(), twin)
    })
}

fn triple(limit: f32) -> impl Strategy<Value = Vec3> {
    [-limit..limit, -limit..limit, -limit..limit].prop_map(Vec3::from)
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_sweep_in_space_stops_where_parry_first_finds_no_distance(
        (a, b) in (solid(), solid()),
        (from, to, place) in (triple(9.0), triple(9.0), triple(2.0)),
        (own, other, turn, turns) in (triple(3.0), triple(3.0), triple(0.8), any::<bool>()),
    ) {
        let movers = [
            Mover::between(&a.0, [from, to], [own, if turns { own + turn } else { own }], true),
            Mover::between(&b.0, [place; 2], [other; 2], true),
        ];
        let distance = |time: f64| {
            let [at_a, at_b] = movers.map(|mover| mover.frozen(time)).map(|mover| {
                parry3d::math::Pose::from_parts(mover.from.as_vec3(), mover.turning().0.as_quat())
            });
            f64::from(parry3d::query::distance(&at_a, &*a.1, &at_b, &*b.1).unwrap().distance)
        };
        let impact = sweep(&movers[0], &movers[1], 0.0, 0.0..1.0);
        for time in (0..50).map(|step| f64::from(step) / 49.0) {
            let found = gap(&movers[0], &movers[1], time).distance;
            prop_assert!((found.max(0.0) - distance(time)).abs() < 0.02, "{found} against {}", distance(time));
            prop_assert!(found > -0.005 || impact.is_some_and(|impact| impact.time <= time));
        }
        if let Some(impact) = impact {
            prop_assert!(distance(impact.time) < 0.02 && movers[0].bounds().meets(&movers[1].bounds()));
        }
    }
}
