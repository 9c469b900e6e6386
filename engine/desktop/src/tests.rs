//! A phone's life cycle, on real windows and surfaces under Xvfb, with Vulkan and with OpenGL ES.

use std::cell::{Cell, RefCell};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::rc::Rc;
use std::time::{Duration, Instant};

use glam::{UVec2, Vec3};
use reprise_app::{App, Host, Launch, Opening, Orientation, Platform, Speaker};
use reprise_runtime::{Home, Library};
use reprise_system::Disk;
use reprise_vm::Plain;
use winit::application::ApplicationHandler;
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::event::{DeviceId, Touch, TouchPhase, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::platform::pump_events::EventLoopExtPumpEvents;
use winit::platform::x11::EventLoopBuilderExtX11;
use winit::window::WindowId;

use crate::clock::SystemClock;
use crate::speaker::SoundDevice;
use crate::window::Loop;

/// It names no touch control. Its view is red, and it keeps what it is given in its store.
const GAME: &str = "game { view = vec(400, 500), actions = { move = 'wasd', aim = 'right_stick', jump = 'space' } }
    on('tick', function()
        store.set('move', input.axis('move')); store.set('aim', input.axis('aim')); store.set('jump', input.held('jump'))
        noise = math.random()
    end)
    on('draw', function() draw.rect(world.view / 2, world.view, { color = '#ff0000' }) end)";
const SIDE: usize = 700;
const RED: [u8; 3] = [255, 0, 0];

#[derive(Default)]
struct Phone {
    insets: Cell<[u32; 4]>,
    orientation: Cell<Option<Orientation>>,
    picked: RefCell<Option<PathBuf>>,
    has_sound: Cell<bool>,
}

/// The real sound device, which tells the phone whether it is open.
struct Watched(SoundDevice, Rc<Phone>);

impl Speaker for Watched {
    fn keep_open(&mut self) -> bool {
        let has_gone = self.0.keep_open();
        self.1.has_sound.set(self.0.track().is_some());
        has_gone
    }

    fn close(&mut self) {
        self.0.close();
        self.1.has_sound.set(self.0.track().is_some());
    }

    fn track(&mut self) -> Option<&mut kira::track::MainTrackHandle> {
        self.0.track()
    }
}

impl Platform for Phone {
    fn is_phone(&self) -> bool {
        true
    }

    fn insets(&self) -> [u32; 4] {
        self.insets.get()
    }

    fn orient(&self, orientation: Orientation) {
        self.orientation.set(Some(orientation));
    }

    fn take_picked(&self) -> Option<PathBuf> {
        self.picked.take()
    }
}

type Call = Box<dyn FnOnce(&mut Loop, &ActiveEventLoop)>;

/// Stands in for the system, which on a desktop never suspends a window or touches it.
struct System {
    running: Loop,
    call: Option<Call>,
}

impl ApplicationHandler for System {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn window_event(&mut self, events: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        // With no window manager a window starts unfocused, which a phone takes for being locked.
        let is_unfocused = event == WindowEvent::Focused(false);
        if !is_unfocused && self.running.window.as_ref().is_some_and(|window| window.id() == id) {
            self.running.window_event(events, id, event);
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        self.running.about_to_wait(events);
        if let Some(call) = self.call.take() {
            call(&mut self.running, events);
        }
    }
}

struct Rig<'a> {
    events: &'a mut EventLoop<()>,
    system: System,
    phone: Rc<Phone>,
    library: Library,
    screen: &'a Path,
}

impl<'a> Rig<'a> {
    fn start(events: &'a mut EventLoop<()>, library: &Library, opening: Opening, screen: &'a Path) -> Self {
        let phone = Rc::<Phone>::default();
        let speaker = Box::new(Watched(SoundDevice::default(), phone.clone()));
        let host = Host { clock: Rc::new(SystemClock::new()), speaker, platform: phone.clone() };
        let running = Loop::new(App::new(host, library.clone(), opening).unwrap(), phone.clone(), None, None);
        let mut rig = Self { events, system: System { running, call: None }, phone, library: library.clone(), screen };
        rig.call(Loop::resumed);
        rig
    }

    fn app(&mut self) -> &mut App {
        &mut self.system.running.app
    }

    #[track_caller]
    fn until(&mut self, what: &str, holds: impl Fn(&mut Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(90);
        while !holds(self) {
            assert!(Instant::now() < deadline && !self.app().is_quitting(), "never saw {what}");
            self.events.pump_app_events(Some(Duration::from_millis(5)), &mut self.system);
        }
    }

    fn call(&mut self, call: impl FnOnce(&mut Loop, &ActiveEventLoop) + 'static) {
        self.system.call = Some(Box::new(call));
        self.until("the call", |it| it.system.call.is_none());
    }

    fn touch(&mut self, id: u64, phase: TouchPhase, (x, y): (f64, f64)) {
        let touch = Touch { device_id: DeviceId::dummy(), phase, location: PhysicalPosition { x, y }, force: None, id };
        self.call(move |it, events| it.window_event(events, WindowId::dummy(), WindowEvent::Touch(touch)));
    }

    fn resize(&mut self, width: u32, height: u32) {
        _ = self.system.running.window.as_ref().unwrap().request_inner_size(PhysicalSize { width, height });
        self.until("the new size", |it| it.system.running.surface.as_ref().unwrap().size == UVec2::new(width, height));
    }

    fn state(&mut self) -> (u32, u64) {
        let game = self.app().game().unwrap();
        (game.now(), game.hash().unwrap())
    }

    #[track_caller]
    fn wait_for_input(&mut self, [moving, aiming]: [Vec3; 2], jumping: bool) {
        let wanted = [Plain::Vector(aiming), Plain::Bool(jumping), Plain::Vector(moving)];
        self.until(&format!("{wanted:?}"), |it| {
            let store = it.app().game().unwrap().vm().unwrap().store();
            store.get("g").is_some_and(|own| own.values().eq(&wanted))
        });
    }

    /// Xvfb keeps its screen as an XWD file, which ends with the pixels.
    #[track_caller]
    fn wait_for_pixel(&mut self, (x, y): (usize, usize), is_red: bool) {
        self.until(&format!("{x}, {y} red: {is_red}"), |it| {
            let file = std::fs::read(it.screen).unwrap();
            let pixel = &file[file.len() - SIDE * SIDE * 4 + (y * SIDE + x) * 4..];
            ([pixel[2], pixel[1], pixel[0]] == RED) == is_red
        });
    }

    /// Taps Resume, at the top of the pause menu.
    fn go_on(&mut self) {
        let size = self.system.running.surface.as_ref().unwrap().size.as_dvec2();
        let place = (size.x / 2.0, 138.0 * (size.x / 560.0).min(size.y / 720.0));
        self.touch(0, TouchPhase::Started, place);
        self.touch(0, TouchPhase::Ended, place);
        self.until("the menu to close", |it| !it.app().is_menu_open());
    }
}

fn write_package(folder: &Path, id: &str, more: &str, main: &str) {
    std::fs::create_dir_all(folder).unwrap();
    std::fs::write(folder.join("package.toml"), format!("id = '{id}'\ntitle = 'T'\nversion = '1.0.0'\n{more}"))
        .unwrap();
    std::fs::write(folder.join("main.lua"), main).unwrap();
}

fn several_fingers_work_at_once_and_a_cancelled_one_lets_go(rig: &mut Rig) {
    rig.resize(400, 500);
    rig.touch(1, TouchPhase::Started, (100.0, 300.0));
    rig.touch(2, TouchPhase::Started, (250.0, 200.0));
    rig.touch(3, TouchPhase::Started, (337.0, 406.0));
    rig.touch(1, TouchPhase::Moved, (390.0, 300.0));
    rig.touch(2, TouchPhase::Moved, (250.0, 0.0));
    rig.wait_for_input([Vec3::X, Vec3::NEG_Y], true);
    rig.touch(1, TouchPhase::Cancelled, (390.0, 300.0));
    rig.wait_for_input([Vec3::ZERO, Vec3::NEG_Y], true);
}

fn a_suspend_drops_the_surface_and_the_sound_and_a_resume_finds_the_same_tick(rig: &mut Rig) {
    rig.until("sound", |it| it.phone.has_sound.get());
    rig.call(Loop::suspended);
    let (before, then) = (rig.state(), Instant::now());
    assert!(rig.system.running.surface.is_none() && rig.library.home.has_save("g"));
    rig.until("time to pass", |_| then.elapsed() > Duration::from_millis(100));
    assert!(!rig.phone.has_sound.get());
    rig.call(Loop::resumed);
    rig.resize(640, 300);
    rig.until("sound again", |it| it.phone.has_sound.get());
    assert_eq!((rig.app().is_menu_open(), rig.state()), (true, before));
    rig.go_on();
    // The fingers that were down before the suspend are gone.
    rig.wait_for_input([Vec3::ZERO; 2], false);
    rig.wait_for_pixel((320, 20), true);
    rig.wait_for_pixel((150, 20), false);
}

fn the_view_keeps_out_of_a_cut_out(rig: &mut Rig) {
    rig.phone.insets.set([0, 100, 0, 0]);
    rig.wait_for_pixel((320, 90), false);
    rig.wait_for_pixel((320, 110), true);
    rig.phone.insets.take();
}

fn a_lost_device_is_replaced(rig: &mut Rig) {
    let display = &rig.system.running.surface.as_ref().unwrap().display;
    // wgpu tells of a real loss at once, and of this one when it is next polled.
    display.screen.gpu.device.destroy();
    display.finish();
    rig.until("a pause", |it| it.app().is_menu_open());
    rig.go_on();
    rig.resize(500, 620);
    rig.wait_for_pixel((250, 600), true);
}

fn a_picked_zip_is_installed_and_back_pauses(rig: &mut Rig, desk: &Path) {
    write_package(&desk.join("m"), "m", "game = 'g'", "");
    rig.library.write_zip(&rig.library.open(&desk.join("m")).unwrap(), &desk.join("picked.zip")).unwrap();
    rig.phone.picked.replace(Some(desk.join("picked.zip")));
    rig.until("the mod", |it| it.app().game().unwrap().program().mods().len() == 1);
    let keys = "search --onlyvisible --name . windowfocus --sync sleep 0.2 key XF86Back";
    assert!(Command::new("xdotool").args(keys.split(' ')).status().unwrap().success());
    rig.until("the pause menu", |it| it.app().is_menu_open());
}

/// One test, since a process has one event loop.
#[test]
fn a_phone_comes_back_to_the_same_tick_whatever_happens() {
    let desk = tempfile::tempdir().unwrap();
    // Xlib would end the process if the server went first, so that ends by itself, with its last client.
    let options = format!("-displayfd 1 -nolisten tcp -terminate -screen 0 {SIDE}x{SIDE}x24 -fbdir");
    let server = Command::new("Xvfb")
        .args(options.split(' '))
        .arg(desk.path())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn();
    let display = BufReader::new(server.unwrap().stdout.unwrap()).lines().next().unwrap().unwrap();
    let (screen, sound) = (desk.path().join("Xvfb_screen0"), desk.path().join("alsa.conf"));
    std::fs::write(&sound, "pcm.default { type null }").unwrap();
    // SAFETY: no other test here reads the environment, and the threads that this one starts only look at the sound's.
    let set = |name: &str, value: &str| unsafe { std::env::set_var(name, value) };
    set("DISPLAY", &format!(":{display}"));
    set("ALSA_CONFIG_PATH", sound.to_str().unwrap());
    set("WGPU_BACKEND", "");
    let mut events = EventLoop::builder().with_x11().with_any_thread(true).build().unwrap();
    for backend in ["vulkan", "gl"] {
        set("WGPU_BACKEND", backend);
        let home = desk.path().join(backend);
        write_package(&home.join("games/g"), "g", "", GAME);
        let library = Library::new(Home::new(Disk, home), None);
        let program = library.program(library.by_id("g").unwrap(), &[], Default::default()).unwrap();
        let mut rig = Rig::start(&mut events, &library, Opening::Game(Launch::of(program)), &screen);
        rig.until("a portrait screen", |it| it.phone.orientation.get() == Some(Orientation::Portrait));
        several_fingers_work_at_once_and_a_cancelled_one_lets_go(&mut rig);
        a_suspend_drops_the_surface_and_the_sound_and_a_resume_finds_the_same_tick(&mut rig);
        the_view_keeps_out_of_a_cut_out(&mut rig);
        a_lost_device_is_replaced(&mut rig);
        a_picked_zip_is_installed_and_back_pauses(&mut rig, desk.path());

        // A kill in the background, and a second start in the same process.
        rig.call(Loop::suspended);
        let before = rig.state();
        drop(rig);
        let mut rig = Rig::start(&mut events, &library, Opening::Launcher(false), &screen);
        assert_eq!((rig.app().is_menu_open(), rig.state()), (true, before));
        rig.go_on();
        rig.until("play", |it| it.state().0 > before.0);
        drop(rig);
        assert!(Rig::start(&mut events, &library, Opening::Launcher(false), &screen).app().game().is_none());
    }
}
