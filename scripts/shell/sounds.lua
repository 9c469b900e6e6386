-- What the menus sound like. The program plays their music only while no game is loaded.
local sounds = {}

local MUSIC_FADE_SECONDS = 2
local FILES: { [string]: string } = {
	move = "sound/move.ogg",
	change = "sound/change.ogg",
	choose = "sound/choose.ogg",
	back = "sound/back.ogg",
}

-- An item that goes back has the sound of going back instead.
function sounds.play(event: string, item: Fields?)
	if not (event == "choose" and item and item.is_back) then
		sound.play(FILES[event])
	end
end

on("start", function()
	sound.music("sound/music.ogg", { fade = MUSIC_FADE_SECONDS })
end)

return sounds
