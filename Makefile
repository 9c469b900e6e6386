# The Lua tools and the type checker are built once, outside the clone.
TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/reprise/tools
LUA = $(shell find content engine scripts tests -name '*.lua')
LUA_SOURCE = $(foreach file,$(LUA),$(if $(findstring tests/,$(file)),,$(file)))
REPRISE = cargo run --profile quick --locked --quiet --
BUILT = $(or $(CARGO_TARGET_DIR),target)

.PHONY: play test fuzz lint installs cross archive replays bench

# `make play GAME=kalindis` skips the launcher.
play:
	@tools/setup play
	cargo run --profile quick --locked -- $(if $(GAME),play $(GAME))

test:
	@tools/setup test
	cargo test --profile quick --locked --workspace

# An hour of new seeds under AddressSanitizer. `make fuzz FUZZ=--help` lists the options.
# The sanitizer comes with stable Rust, but its flag needs RUSTC_BOOTSTRAP. `--target` keeps it out of build scripts.
FUZZ ?= --from $(shell date +%s)000
fuzz:
	@tools/setup build
	RUSTC_BOOTSTRAP=1 RUSTFLAGS=-Zsanitizer=address cargo run --profile quick --locked --package reprise-fuzz --example fuzz \
		--target $$(rustc --print host-tuple) --target-dir $(BUILT)/fuzz -- $(FUZZ)

lint:
	@tools/setup build
	cargo fmt --all --check
	cargo fmt --manifest-path tools/typecheck/Cargo.toml --check
	cargo clippy --profile quick --locked --workspace --all-targets -- -D warnings
	cargo install --quiet --locked --debug --root $(TOOLS) stylua@2.6.0 --no-default-features --features luau,lua53
	cargo install --quiet --locked --debug --root $(TOOLS) selene@0.31.0
	@echo stylua && $(TOOLS)/bin/stylua --check $(LUA)
	@echo selene && RUST_MIN_STACK=268435456 $(TOOLS)/bin/selene --quiet $(LUA)
	@echo typecheck && cargo run --quiet --locked --example typecheck --manifest-path tools/typecheck/Cargo.toml --target-dir $(TOOLS)/typecheck \
		-- scripts/types/reprise.d.luau $(LUA_SOURCE)

# Both ways to install the last commit. `make installs PROFILE=quick` takes less time.
installs:
	@tools/setup test
	tests/installs

# Android, Windows and macOS as far as they can be checked, and ARM64 under qemu.
cross:
	@tools/setup cross
	cargo build --profile quick --locked --workspace
	tools/cross $(BUILT)/quick/reprise

archive:
	@tools/setup build
	tools/archive

# Each tests/replays/GAME.BOT.replay pins a whole run. Record them again after a change that is meant to alter play.
replays:
	@for file in tests/replays/*.replay; do \
		name=$$(basename $$file .replay); rm $$file; \
		$(REPRISE) run $${name%.*} --bot $${name#*.} --ticks 120000 --record $$file || exit 1; \
	done

# They need love, xvfb-run, xdotool and Python 3.11. `compare` exits with 1 while a ratio is under its target.
bench:
	cargo bench --locked --workspace --bench live
	cargo build --release --locked
	tests/bench/variations --reprise $(BUILT)/release/reprise
	tests/bench/features --reprise $(BUILT)/release/reprise
	xvfb-run -a -s "-screen 0 1400x900x24" tests/bench/window --reprise $(BUILT)/release/reprise
	tests/bench/compare --reprise $(BUILT)/release/reprise
