--# selene: allow(undefined_variable)
local common = { DT = 1 / 60, FIELD = 2048 }

-- The i-th point of a low-discrepancy sequence over a square.
function common.spot(i, side)
	return (i * 0.7548776662 % 1) * side, (i * 0.5698402910 % 1) * side
end

function common.batch(capacity)
	return love.graphics.newSpriteBatch(love.graphics.newImage(love.image.newImageData(8, 8)), capacity, "stream")
end

return common
