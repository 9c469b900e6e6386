//! The rules of a tick, and of kinds and entities.

use super::*;

#[test]
fn a_tick_runs_handlers_timers_updates_motion_touches_and_removals_in_that_order() {
    let game = r#"
        kind "wall" { shape = box(2, 50) }
        kind "dart" {
            shape = point(), lifetime = 1 / 60,
            update = function(self) print("update", self.pos.x) end,
            touch = { wall = function(self, _, hit) print("touch", self.pos.x, hit.pos.x, hit.normal.x) end },
            removed = function(self) print("removed", self.alive, world.count("dart")) end,
        }
        on("tick", function() print("tick", world.tick) end)
        on("start", function()
            print("start", world.tick)
            spawn("wall", { pos = vec(5, 0) })
            spawn("dart", { vel = vec(600, 0) }):after(0, function() print("timer") end)
        end)"#;
    assert_eq!(printed(game, 2), "start 0|tick 1|timer|update 0|touch 10.000000953674316 4 -1|removed false 0|tick 2");
}

#[test]
fn timers_round_to_ticks_and_fall_due_in_the_order_made() {
    let game = r#"
        kind "clock" { say = function(_, ...) print(world.tick, ...) end }
        on("start", function()
            local clock = spawn("clock")
            clock:every(0.025, "say", "every")
            world.after(4 / 60, print, "world", nil, 3)
            clock:after(0.024, "say", "once")
            clock:after(5 / 60, clock.cancel, "say")
            world.cancel(world.after(0, print, "never"))
        end)"#;
    assert_eq!(printed(game, 9), "1 once|2 every|4 every|world nil 3");
}

#[test]
fn what_an_update_spawns_moves_in_that_tick_but_updates_from_the_next() {
    let game = r#"
        kind "child" { vel = vec(60, 0), update = function(self) print("child", world.tick, self.pos.x) end }
        kind "parent" { update = function(self) spawn("child"); self.update = false end }
        on("start", function() spawn("parent") end)"#;
    assert_eq!(printed(game, 2), "child 2 1");
}

#[test]
fn later_parents_and_own_fields_win_and_every_matching_touch_runs_most_specific_first() {
    let game = r#"
        kind "thing" { shape = circle(5), a = 1, b = 1, c = 1, state = { seen = {} }, touch = { thing = function(self) print(self.id, "thing") end } }
        kind "other" { b = 2, c = 2, state = { count = 0 } }
        kind "both" { is = { "thing", "other" }, c = 3, touch = { both = function(self) print(self.id, "both") end } }
        on("start", function()
            local one, two = spawn("both"), spawn("both", { a = 9 })
            print(one.a, one.b, one.c, two.a, one.count, one.seen ~= two.seen, one:is("other"), kinds.both.b, kinds.none)
            print(pcall(function() kinds.both.a = 5 end))
        end)"#;
    assert_eq!(
        printed(game, 3),
        "1 2 3 9 0 true true 2 nil|false g/main.lua:8: attempt to modify a readonly table|1 both|1 thing|2 both|2 thing"
    );
}

#[test]
fn both_sides_of_a_touch_run_but_removal_or_a_teleport_cancels_later_ones() {
    let game = |response: &str| {
        format!(
            r#"kind "post" {{ shape = circle(1), touch = {{ shot = function(self) print("post", self.pos.x) end }} }}
            kind "shot" {{ shape = point(), update = function() end, touch = {{ post = function(self, _, hit) {response} end }} }}
            on("start", function()
                spawn("shot", {{ vel = vec(6e6, 0) }})
                for _, x in {{ 300, 100, 200 }} do spawn("post", {{ pos = vec(x, 0) }}) end
            end)"#
        )
    };
    assert_eq!(printed(&game(""), 1), "post 100|post 200|post 300");
    assert_eq!(printed(&game("self:remove()"), 1), "post 100");
    assert_eq!(printed(&game("self.pos = hit.pos; self.vel = -self.vel"), 3), "post 100");
}

#[test]
fn untouch_follows_parting_and_the_removal_of_the_other() {
    let game = r#"
        local function say(what) return function(_, other) print(world.tick, what, other.id) end end
        kind "plate" { shape = box(10, 10), touch = { foot = say("on") }, untouch = { foot = say("off") } }
        kind "foot" { shape = point() }
        on("start", function()
            spawn("plate")
            spawn("foot", { vel = vec(120, 0) })
            spawn("foot", { lifetime = 4 / 60 })
        end)"#;
    assert_eq!(printed(game, 6), "1 on 2|1 on 3|3 off 2|4 off 3");
}

#[test]
fn a_removed_entity_is_hidden_at_once_and_stays_readable() {
    let game = r#"
        kind "box" { shape = box(4, 4), size = 3, update = function() end, removed = function() print("removed") end }
        local kept
        on("start", function() kept = spawn("box", { pos = vec(7, 8), vel = vec(60, 0), name = "n", solid = true }) end)
        on("tick", function()
            kept:remove()
            kept:remove()
            print(kept.alive, kept.pos, kept.name, kept.size, kept.solid, #world.overlap(circle(50), vec(0, 0)))
        end)"#;
    assert_eq!(printed(game, 2), "false 7, 8, 0 n 3 true 0|removed|false 7, 8, 0 n 3 true 0");
}

#[test]
fn children_follow_their_parent_and_go_with_it() {
    let game = r#"
        kind "part" { update = function() end }
        local hub, arm
        on("start", function()
            hub = spawn("part", { vel = vec(60, 0), spin = 30 * math.pi })
            arm = spawn("part"):attach(hub, vec(10, 0))
            print(pcall(hub.attach, hub, arm))
        end)
        on("tick", function()
            print(math.round(arm.pos.x), math.round(arm.pos.y), arm.alive)
            if world.tick == 2 then hub.pos = vec(100, 0); print(math.round(arm.pos.x)); hub:remove() end
        end)"#;
    assert!(printed(game, 3).ends_with("own children|10 0 true|1 10 true|100|100 10 false"));
}

#[test]
fn a_query_sees_a_position_written_earlier_in_the_same_phase() {
    let game = r#"
        kind "mover" { shape = circle(1), update = function(self)
            self.pos += vec(100, 0)
            print(#world.overlap(circle(5), self.pos, "mover"))
        end }
        on("start", function() spawn("mover"); spawn("mover") end)"#;
    assert_eq!(printed(game, 2), "1|2|1|2");
}

#[test]
fn a_prediction_from_lua_is_where_the_entity_then_flies() {
    let game = r#"
        kind "floor" { shape = box(4000, 20), solid = true }
        local flight
        kind "ball" { shape = circle(5), gravity = vec(0, 800), drag = 0.3,
            touch = { floor = function(self, _, hit) print(hit.pos == flight.hit.pos, world.tick == #flight.points); self:remove() end },
            update = function(self) assert(world.tick == 1 or self.pos == flight.points[world.tick - 1]) end }
        on("start", function()
            spawn("floor", { pos = vec(0, 15) })
            flight = trajectory.predict("ball", { pos = vec(0, 0), vel = vec(130, -300), seconds = 5 })
            spawn("ball", { vel = vec(130, -300) })
        end)"#;
    assert_eq!(printed(game, 60), "true true");
}

#[test]
fn patterns_place_entities_evenly() {
    let game = r#"
        kind "dot" {}
        local function show(field)
            local parts = {}
            for _, dot in world.all("dot") do
                table.insert(parts, `{math.round(dot[field].x) + 0},{math.round(dot[field].y) + 0}{dot.tag or ""}`)
                dot:remove()
            end
            print(table.concat(parts, " "))
        end
        on("start", function()
            spawner.ring("dot", { pos = vec(0, 0), count = 4, speed = 10, angle = math.pi / 2 }); show("vel")
            spawner.fan("dot", { count = 3, speed = 10, spread = math.pi, tag = "!" }); show("vel")
            spawner.line("dot", { pos = vec(0, 0), to = vec(10, 20), count = 3 }); show("pos")
            spawner.grid("dot", { pos = vec(1, 1), columns = 2, rows = 2, spacing = vec(5, 7) }); show("pos")
        end)"#;
    assert_eq!(printed(game, 0), "0,10 -10,0 0,-10 10,0|0,-10! 10,0! 0,10!|0,0 5,10 10,20|1,1 6,1 1,8 6,8");
}

#[test]
fn a_mistake_is_told_with_its_file_line_and_cause() {
    let start = |body: &str| {
        format!(
            "kind 'spinner' {{ update = function(self) if world.tick == 2 then\n{body}\nend end }}\non('start', function() spawn('spinner') end)"
        )
    };
    for (game, expected) in [
        (start("spawn('spiner')"), "g/main.lua:2: no kind named \"spiner\""),
        (start("self.vel = self.vel / 0"), "g/main.lua:2: vel must be a vector with each part"),
        (start("self.pos = nil"), "g/main.lua:2: pos must be a vector"),
        (start("self:after(0, 'fier')"), "g/main.lua:2: a timer calls \"fier\""),
        (start("self.sprite = 'none.svg'"), "g/main.lua:2: no file named \"none.svg\""),
        (start("self.remove()"), "g/main.lua:2: self must be an entity"),
        (start("kind 'late' {}"), "g/main.lua:2: kind can only be used while files load"),
        (start("error({ code = 3 })"), "g/main.lua:2: {code = 3}"),
        ("\nspawn('x')".into(), "g/main.lua:2: spawn cannot be used while files load"),
        ("\nkind 'a' { is = { 'a' } }".into(), "g/main.lua:2: the kind \"g:a\" descends from itself"),
        ("\nkind 'a' { shape = 5 }".into(), "g/main.lua:2: shape must be a shape"),
        ("require('./b')\n--- b.lua\n\nlocal = 1".into(), "g/b.lua:2: Expected identifier"),
        ("require('./b')\n--- b.lua\nrequire('./main')".into(), "g/b.lua:1: these files each require the next"),
        (
            "on('start', function() require('@std/waves').start('w.csv') end)\n--- w.csv\nwaveNo,type\n\n1,SPINER"
                .into(),
            "g/w.csv:3: no kind named \"SPINER\"",
        ),
    ] {
        let error = Played::new(&game).run(4).error();
        assert!(error.starts_with(expected), "{error}");
    }
}
