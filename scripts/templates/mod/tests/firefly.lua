-- Run with: reprise test .
test("the firefly appears and flies", function()
	local firefly = world.first("firefly")
	local start = firefly.pos
	step(10)
	assert(firefly.pos ~= start, "it has not moved")
end)
