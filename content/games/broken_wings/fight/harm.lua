-- All that hurts the flyer descends from `harm`. These are the bullets.
kind "harm" {}

kind "bullet" {
	is = { "harm" },
	layer = 20,
	lifetime = 8,
	touch = {
		flyer = function(self: Entity)
			self:remove()
		end,
	},
}

kind "orb" { is = { "bullet" }, shape = circle(6), sprite = "art/bullet_orb.svg" }
kind "great_orb" { is = { "bullet" }, shape = circle(13), sprite = "art/bullet_orb_big.svg", lifetime = 10 }
kind "shard" { is = { "bullet" }, shape = box(24, 7), sprite = "art/bullet_shard.svg", lifetime = 5 }
kind "tear" { is = { "bullet" }, shape = circle(7), sprite = "art/bullet_tear.svg", gravity = vec(0, 70), lifetime = 5 }
