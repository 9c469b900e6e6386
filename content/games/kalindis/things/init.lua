-- The families of what the jellyfish can touch.

-- Touching a thing sends its `event` to the jellyfish's state machine; states.lua holds the responses.
kind "thing" {}

-- It ends a flight, so the aiming line stops at it.
kind "obstacle" { is = { "thing" } }

-- `outcome` names the death.
kind "hazard" { is = { "thing" }, event = "hazard" }
