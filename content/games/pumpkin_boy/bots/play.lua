-- Solves every level in turn.
return require("./moves").player(require("./solutions"))
