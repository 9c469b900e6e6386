-- The bargains that the hero has taken: all that passes from the climb to the fight.
local bargains = {}

-- Names from bargains.toml, in the order taken.
bargains.taken = {} :: { string }

-- Its entry in bargains.toml, or nil.
function bargains.about(name: string): any
	return data("bargains.toml")[name]
end

function bargains.has(name: string): boolean
	return table.find(bargains.taken, name) ~= nil
end

function bargains.any(): boolean
	return #bargains.taken > 0
end

function bargains.take(name: string)
	if not bargains.has(name) then
		table.insert(bargains.taken, name)
		emit("bargain_taken", name)
	end
end

-- Gives the hero what the bargains grant in one form, "climber" or "flyer".
function bargains.grant(hero: Entity, form: string)
	for _, name in bargains.taken do
		for field, value in (bargains.about(name)[form] or {}) :: Fields do
			hero[field] = value
		end
	end
end

-- Draws their icons in a row of the view.
function bargains.draw_row(first: vector)
	for place, name in bargains.taken do
		draw.sprite(bargains.about(name).icon, first + vec(42 * (place - 1), 0), { scale = 0.7, screen = true })
	end
end

return bargains
