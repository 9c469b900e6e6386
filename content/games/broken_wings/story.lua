-- Where a run begins, as told by `--start`, by `world.restart` or by a mod.
local bargains = require("./bargains")
local scenes = require("@std/scenes")

local story = {}

-- `words` names a scene, then any bargains, then a place in the scene:
-- "climb", "climb twilight", "fight dash shield", "fight 7" or "fight boss".
function story.begin(words: string?)
	local scene: string?, from: string?
	bargains.taken = {}
	for word in string.gmatch(words or "", "[^%s,]+") do
		if scene == nil then
			scene = word
		elseif bargains.about(word) then
			table.insert(bargains.taken, word)
		else
			from = word
		end
	end
	scenes.go(scene or "title", { from = from }, { style = if scenes.current() then "cut" else "fade" })
end

-- The words that begin a scene with the bargains of this run.
function story.resume(scene: string): string
	return `{scene} {table.concat(bargains.taken, " ")}`
end

return story
