//! Contacts against a brute-force twin, predictions against flights, and the rules for characters.

use std::sync::Arc;

use glam::{Vec2, Vec3, vec2, vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use reprise_geometry::{Mover, Outline, Shape, sweep};

use crate::*;

const GRAVITY: Vec3 = vec3(0.0, 800.0, 0.0);
const HERO: KindId = KindId(0);
const WALL: KindId = KindId(1);

fn form(outline: Outline) -> Form {
    Form { collider: Some(Collider::Shape(Shape::new(&outline).unwrap())), ..Form::default() }
}

fn rectangle(width: f32, height: f32) -> Outline {
    Outline::Box(vec3(width, height, 0.0))
}

/// Kind `i` listens for each kind in `listens[i]`.
fn world_of(listens: &[&[u16]]) -> World {
    reprise_jobs::install(&reprise_system::Threads);
    let spec = |(kind, listens): (u16, &&[u16])| KindSpec {
        lineage: vec![KindId(kind)],
        listens: listens.iter().copied().map(KindId).collect(),
        ..KindSpec::default()
    };
    World::new(Kinds::new((0..).zip(listens).map(spec).collect()))
}

fn add(world: &mut World, kind: KindId, form: Form, pos: Vec2, vel: Vec2, angle: f32) -> Handle {
    let (pose, velocity) = (Pose { pos: pos.extend(0.0), angle }, Velocity { vel: vel.extend(0.0), spin: 0.0 });
    let handle = world.spawn(Spawn { kind, owner: 0, at: Placement { pose, velocity } }).unwrap();
    world.set_form(handle, form);
    handle
}

fn step(world: &mut World) -> Vec<Touch> {
    world.begin_tick();
    world.advance(&()).unwrap();
    std::iter::from_fn(|| world.next_touch()).collect()
}

fn wall(world: &mut World, outline: Outline, pos: Vec2, angle: f32) -> Handle {
    add(world, WALL, Form { solid: true, ..form(outline) }, pos, Vec2::ZERO, angle)
}

fn hero(world: &mut World, outline: Outline, pos: Vec2) -> Handle {
    add(world, HERO, Form { character: true, gravity: GRAVITY, ..form(outline) }, pos, Vec2::ZERO, 0.0)
}

/// Holds a sideways speed for some ticks. Returns the position after each, and whether it was grounded.
fn walk(world: &mut World, hero: Handle, speed: f32, ticks: usize) -> Vec<(Vec2, bool)> {
    let mut path = Vec::new();
    for _ in 0..ticks {
        world.velocity(hero).vel.x = speed;
        step(world);
        path.push((world.pose(hero).pos.truncate(), world.grounded(hero)));
    }
    path
}

fn hero_shapes() -> [Outline; 3] {
    [rectangle(20.0, 32.0), Outline::Circle(16.0), Outline::Capsule { radius: 10.0, length: 12.0 }]
}

fn place(range: f32) -> impl Strategy<Value = Vec2> {
    (-range..range, -range..range).prop_map(Vec2::from)
}

fn outline() -> impl Strategy<Value = Outline> {
    prop_oneof![
        Just(Outline::Point),
        (1.0..25f32).prop_map(Outline::Circle),
        (1.0..120f32, 1.0..30f32).prop_map(|(w, h)| rectangle(w, h)),
        (1.0..9f32, 1.0..40f32).prop_map(|(radius, length)| Outline::Capsule { radius, length }),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 120, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn touches_are_those_of_testing_every_pair_in_order_of_impact(
        bodies in prop::collection::vec((0..4u16, outline(), place(400.0), place(20_000.0), -3.0..3f32), 0..150),
        swarm in prop_oneof![9 => Just(0), 1 => Just(2500)],
    ) {
        let listens: [&[u16]; 4] = [&[0, 1], &[1], &[3], &[]];
        let (mut world, mut random) = (world_of(&listens), Random::new(1));
        let mut spot = || vec2(random.unit() as f32 - 0.5, random.unit() as f32 - 0.5) * 1600.0;
        let all: Vec<_> = bodies.into_iter().chain((0..swarm).map(|_| (3, Outline::Circle(2.0), spot(), spot(), 0.0))).collect();
        let handles: Vec<_> = all.iter().map(|(k, o, pos, vel, a)| add(&mut world, KindId(*k), form(o.clone()), *pos, *vel, *a)).collect();
        let touches: Vec<_> = step(&mut world).iter().map(|touch| (touch.began.unwrap().time, touch.pair)).collect();
        let shapes: Vec<_> = all.iter().map(|body| Shape::new(&body.1).unwrap()).collect();
        let movers: Vec<_> = (0..all.len()).map(|i| Mover::new(&shapes[i], all[i].2, world.pose(handles[i]).pos.truncate(), all[i].4, all[i].4)).collect();
        let mut expected = Vec::new();
        for (a, b) in (0..all.len()).flat_map(|a| (a + 1..all.len()).map(move |b| (a, b))) {
            if listens[all[a].0 as usize].contains(&all[b].0) || listens[all[b].0 as usize].contains(&all[a].0) {
                let Some(impact) = sweep(&movers[a], &movers[b], 0.0, 0.0..1.0) else { continue };
                expected.push((impact.time, [handles[a], handles[b]]));
            }
        }
        expected.sort_by(|a, b| a.partial_cmp(b).unwrap());
        prop_assert_eq!(touches, expected);
    }

    #[test]
    fn a_prediction_is_the_flight_bit_for_bit(
        obstacles in prop::collection::vec((outline(), place(500.0), -3.0..3f32), 0..60),
        (outline, vel, drag, spin, character) in (outline(), place(900.0), 0.0..1f32, prop_oneof![Just(0.0), -9.0..9f32], any::<bool>()),
    ) {
        let mut world = world_of(&[&[1], &[]]);
        for (outline, pos, angle) in obstacles.into_iter().filter(|obstacle| obstacle.1.length() > 140.0) {
            wall(&mut world, outline, pos, angle);
        }
        let form = Form { gravity: GRAVITY, drag, character, ..form(outline) };
        let flyer = add(&mut world, HERO, form.clone(), Vec2::ZERO, vel, 0.4);
        world.velocity(flyer).spin = if character { 0.0 } else { spin };
        let (mut points, at) = (Vec::new(), world.placement(flyer));
        let hit = world.predict(&Throw { tilt: Vec2::ZERO, form: &form, at, ticks: 150, stop: &Filter::Solids, ignore: Some(flyer) }, &mut points);
        for (tick, point) in points.iter().enumerate() {
            let touch = step(&mut world).first().copied();
            if let Some(hit) = hit.filter(|_| tick + 1 == points.len()) {
                let (other, contact) = touch.map(|touch| (touch.pair[0], touch.began.unwrap())).unwrap();
                prop_assert_eq!((other, contact.places[1], -contact.normal, *point), (hit.entity, hit.pos, hit.normal, hit.pos));
            } else {
                prop_assert_eq!((touch, world.pose(flyer).pos), (None, *point));
            }
        }
        prop_assert!(hit.is_some() || points.len() == 150);
    }

    #[test]
    fn queries_see_every_teleport_spawn_and_removal(moves in prop::collection::vec((0..8usize, 0..200usize, place(200.0)), 1..300)) {
        let mut world = world_of(&[&[], &[]]);
        let probe = Shape::new(&Outline::Circle(40.0)).unwrap();
        let mut all = Vec::new();
        for (action, pick, pos) in moves {
            match (action, all.len()) {
                (0..=2, _) | (_, 0) => all.push(add(&mut world, WALL, form(Outline::Circle(5.0)), pos, pos * (pick % 2) as f32, 0.0)),
                (3, count) => world.remove(all.remove(pick % count)),
                (4, _) => {
                    step(&mut world);
                    world.despawn_removed();
                }
                (_, count) => world.teleport(all[pick % count], pos.extend(0.0)),
            }
            let centre = pos.perp();
            let expected: Vec<_> = all.iter().copied().filter(|h| world.pose(*h).pos.truncate().distance(centre) <= 45.0).collect();
            prop_assert_eq!(world.overlap(&probe, centre.extend(0.0), Vec3::ZERO, &Filter::Any), expected);
        }
    }

    #[test]
    fn a_character_never_leaves_a_closed_room(shape in outline(), kicks in prop::collection::vec(place(90_000.0), 60), tilt in 0.0..1.5f32) {
        let mut world = world_of(&[&[], &[]]);
        for side in 0..5 {
            let angle = tilt + side as f32 * std::f32::consts::TAU / 5.0;
            wall(&mut world, rectangle(1.0, 900.0), Vec2::from_angle(angle) * 200.0, angle);
        }
        let hero = hero(&mut world, shape, Vec2::ZERO);
        for kick in kicks {
            world.velocity(hero).vel = kick.extend(0.0);
            step(&mut world);
            prop_assert!(world.pose(hero).pos.length() < 248.0);
        }
    }
}

#[test]
fn a_character_crosses_the_seams_of_a_floor_at_full_speed() {
    for (shape, origin) in hero_shapes().into_iter().flat_map(|shape| [(shape.clone(), 0.0), (shape, 30_000.3)]) {
        let mut world = world_of(&[&[], &[]]);
        for tile in 0..60 {
            wall(&mut world, rectangle(16.0, 16.0), vec2(origin + tile as f32 * 16.0, origin + 24.0), 0.0);
        }
        let hero = hero(&mut world, shape, Vec2::splat(origin));
        for (tick, (pos, grounded)) in walk(&mut world, hero, 240.0, 200).into_iter().enumerate() {
            assert!(grounded && (pos - origin - vec2(4.0 * (tick + 1) as f32, 0.0)).length() < 0.05, "{pos} at {tick}");
        }
    }
}

#[test]
fn a_character_pressed_against_a_wall_of_tiles_falls_freely() {
    let mut world = world_of(&[&[], &[]]);
    for tile in 0..60 {
        wall(&mut world, rectangle(16.0, 16.0), vec2(18.0, tile as f32 * 16.0), 0.0);
    }
    let hero = hero(&mut world, rectangle(20.0, 32.0), Vec2::ZERO);
    let (end, grounded) = walk(&mut world, hero, 300.0, 60)[59];
    assert!(!grounded && end.distance(vec2(0.0, 400.0)) < 0.05, "{end}");
    assert_eq!(world.velocity(hero).vel.x, 0.0);
}

#[test]
fn a_character_stands_still_on_a_slope_and_walks_it_both_ways_without_hopping() {
    for shape in hero_shapes() {
        let mut world = world_of(&[&[], &[]]);
        wall(&mut world, rectangle(2000.0, 20.0), Vec2::ZERO, -std::f32::consts::FRAC_PI_4);
        let hero = hero(&mut world, shape, vec2(0.0, -60.0));
        let rest = walk(&mut world, hero, 0.0, 300);
        assert_eq!((rest[100], rest[299].0.x), (rest[299], 0.0));
        for speed in [300.0, -300.0] {
            let start = world.pose(hero).pos.truncate();
            let path = walk(&mut world, hero, speed, 60);
            assert!(path.iter().all(|(_, grounded)| *grounded));
            assert!((path[59].0 - start).distance(vec2(speed, -speed)) < 0.1);
        }
    }
}

#[test]
fn a_steep_slope_cannot_be_walked_up_or_stood_on() {
    let mut world = world_of(&[&[], &[]]);
    wall(&mut world, rectangle(2000.0, 20.0), vec2(0.0, 26.0), 0.0);
    wall(&mut world, rectangle(2000.0, 20.0), vec2(100.0, 0.0), -1.2);
    let walker = hero(&mut world, Outline::Circle(16.0), Vec2::ZERO);
    let dropped = hero(&mut world, Outline::Circle(16.0), vec2(150.0, -300.0));
    assert!(walk(&mut world, walker, 300.0, 120).iter().all(|(pos, grounded)| *grounded && pos.y.abs() < 0.1));
    assert!(world.pose(dropped).pos.y.abs() < 0.1);
}

#[test]
fn a_platform_carries_its_rider_in_every_direction() {
    for vel in [vec2(200.0, 0.0), vec2(-90.0, -400.0), vec2(60.0, 500.0)] {
        let mut world = world_of(&[&[], &[]]);
        let platform = wall(&mut world, rectangle(60.0, 8.0), vec2(0.0, 20.0), 0.0);
        let hero = hero(&mut world, rectangle(20.0, 32.0), Vec2::ZERO);
        step(&mut world);
        world.velocity(platform).vel = vel.extend(0.0);
        let path = walk(&mut world, hero, 0.0, 120);
        assert!(path.iter().all(|(_, grounded)| *grounded) && path[119].0.distance(vel * 2.0) < 0.1, "{:?}", path[119]);
    }
}

#[test]
fn a_character_jumps_up_through_a_one_way_platform_and_lands_on_it() {
    let mut world = world_of(&[&[], &[]]);
    add(
        &mut world,
        WALL,
        Form { solid: true, one_way: true, ..form(rectangle(200.0, 10.0)) },
        vec2(0.0, -60.0),
        Vec2::ZERO,
        0.0,
    );
    let hero = hero(&mut world, rectangle(20.0, 32.0), Vec2::ZERO);
    world.velocity(hero).vel.y = -400.0;
    let path = walk(&mut world, hero, 0.0, 90);
    assert!((path[29].0.y + 100.0).abs() < 0.01, "the apex is v²/2g");
    assert!(path[89].1 && (path[89].0.y + 81.0).abs() < 0.01);
}

#[test]
fn resting_on_a_floor_is_one_contact() {
    let mut world = world_of(&[&[1], &[]]);
    wall(&mut world, rectangle(900.0, 20.0), vec2(0.0, 100.0), 0.0);
    let hero = hero(&mut world, rectangle(20.0, 32.0), Vec2::ZERO);
    assert_eq!((0..200).map(|_| step(&mut world).len()).sum::<usize>(), 1);
    assert!(world.touching(hero, &Filter::Solids));
}

#[test]
fn a_tile_layer_stops_rays_and_carries_a_character_out_of_its_floor() {
    let block =
        TilePiece { shape: Shape::new(&rectangle(16.0, 16.0)).unwrap(), offset: Vec2::splat(8.0), one_way: false };
    let cells = (0..1_000_000).map(|cell| u32::from(cell / 1000 == 900)).collect();
    let tiles = Collider::Tiles(Arc::new(Tiles::new(Vec2::splat(16.0), 1000, cells, vec![vec![], vec![block]])));
    let mut world = world_of(&[&[], &[]]);
    add(&mut world, WALL, Form { collider: Some(tiles), solid: true, ..Form::default() }, Vec2::ZERO, Vec2::ZERO, 0.0);
    let point = Shape::point();
    let hit = world.cast(&Mover::new(&point, Vec2::ZERO, vec2(8000.0, 16_000.0), 0.0, 0.0), &Filter::Solids, None);
    assert_eq!(hit.map(|hit| (hit.pos, hit.normal)), Some((vec3(7200.0, 14_400.0, 0.0), Vec3::NEG_Y)));
    let hero = hero(&mut world, rectangle(20.0, 32.0), vec2(500.0, 14_396.0));
    let (end, grounded) = walk(&mut world, hero, 240.0, 120)[119];
    assert!(grounded && end.distance(vec2(980.0, 14_384.0)) < 0.05, "{end}");
}

#[test]
fn a_kept_cover_misses_no_bullet_that_speeds_up_and_no_target_that_moves() {
    let mut world = world_of(&[&[1], &[]]);
    let target = wall(&mut world, rectangle(2.0, 2.0), Vec2::ZERO, 0.0);
    let row = |number: u16| vec2(-100.0, f32::from(number) * 10.0);
    let bullets: Vec<_> =
        (0..2000).map(|it| add(&mut world, HERO, form(Outline::Point), row(it), Vec2::X, 0.0)).collect();
    let touched = |world: &mut World| step(world).iter().map(|touch| touch.pair).collect::<Vec<_>>();
    for _ in 0..3 {
        assert!(touched(&mut world).is_empty());
    }
    world.velocity(bullets[0]).vel.x = 60_000.0;
    assert_eq!(touched(&mut world), [[target, bullets[0]]]);
    world.velocity(bullets[0]).vel.x = 1.0;
    for _ in 0..3 {
        assert!(touched(&mut world).is_empty());
    }
    world.teleport(target, row(700).extend(0.0));
    assert_eq!(touched(&mut world), [[target, bullets[700]]]);
}

#[test]
fn a_huge_kind_is_spread_over_archetypes_that_are_cheap_to_double() {
    let mut world = world_of(&[&[]]);
    for _ in 0..2 {
        let all: Vec<_> = (0..600_000).map(|_| world.spawn(Spawn::default()).unwrap()).collect();
        let rows: Vec<_> = crate::columns::archetypes(&world.entities.ecs).map(hecs::Archetype::len).collect();
        assert!(rows.len() <= 4 && rows.iter().all(|rows| *rows <= 1 << 18), "{rows:?}");
        for handle in all {
            world.remove(handle);
        }
        world.despawn_removed();
    }
}
