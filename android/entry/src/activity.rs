//! Starts the engine in `MainActivity`, and asks that for what only Java can do.

use std::io::Read;
use std::path::PathBuf;
use std::rc::Rc;

use jni::objects::{JObject, JString, JValue};
use jni::refs::Global;
use jni::{Env, JavaVM, jni_sig, jni_str};
use reprise_app::{Opening, Orientation, Platform};
use reprise_packages::Problem;
use reprise_runtime::{Cartridge, Home, Library};
use reprise_system::{Disk, Threads};
use winit::event_loop::EventLoop;
use winit::platform::android::EventLoopBuilderExtAndroid;
use winit::platform::android::activity::AndroidApp;

struct Activity(AndroidApp);

impl Activity {
    /// Makes calls on the activity. A failure is logged, and gives the default.
    fn call<T: Default>(&self, calls: impl FnOnce(&mut Env, &JObject) -> jni::errors::Result<T>) -> T {
        let raw: jni::sys::jobject = self.0.activity_as_ptr().cast();
        let called = JavaVM::singleton().and_then(|vm| {
            vm.attach_current_thread(|env| {
                // SAFETY: it is a global reference that lasts as long as the `AndroidApp`, and this does not own it.
                let activity = unsafe { env.as_cast_raw::<Global<JObject>>(&raw)? };
                calls(env, activity.as_ref())
            })
        });
        if let Err(error) = &called {
            eprintln!("warning: a call of the activity failed: {error}");
        }
        called.unwrap_or_default()
    }

    /// The game that the app was exported for, if it was.
    fn cartridge(&self) -> Result<Option<Cartridge>, Problem> {
        let (Some(mut asset), mut bytes) = (self.0.asset_manager().open(c"game.reprise"), Vec::new()) else {
            return Ok(None);
        };
        asset.read_to_end(&mut bytes).map_err(Problem::new)?;
        Cartridge::from_bytes(&bytes).map(Some)
    }

    fn play(self, events: EventLoop<()>) -> Result<bool, Problem> {
        let home = self.0.internal_data_path().ok_or_else(|| Problem::new("the app has no data folder"))?;
        let library = Library::new(Home::new(Disk, home), self.cartridge()?);
        Threads::install();
        reprise_desktop::run(events, Rc::new(self), library, Opening::Launcher(false))
    }
}

impl Platform for Activity {
    fn is_phone(&self) -> bool {
        true
    }

    fn insets(&self) -> [u32; 4] {
        let packed = self.call(|env, it| env.call_method(it, jni_str!("insets"), jni_sig!("()J"), &[])?.j());
        [0, 16, 32, 48].map(|shift| u32::from((packed >> shift) as u16))
    }

    fn orient(&self, orientation: Orientation) {
        let way = [JValue::Int(orientation as i32)];
        self.call(|env, it| env.call_method(it, jni_str!("orient"), jni_sig!("(I)V"), &way)?.v());
    }

    fn pick_file(&self) {
        self.call(|env, it| env.call_method(it, jni_str!("pickFile"), jni_sig!("()V"), &[])?.v());
    }

    fn take_picked(&self) -> Option<PathBuf> {
        self.call(|env, it| {
            let path = env.call_method(it, jni_str!("takePicked"), jni_sig!("()Ljava/lang/String;"), &[])?.l()?;
            if path.is_null() {
                return Ok(None);
            }
            Ok(Some(env.cast_local::<JString>(path)?.try_to_string(env)?.into()))
        })
    }

    fn is_ending(&self) -> bool {
        self.call(|env, it| env.call_method(it, jni_str!("isEnding"), jni_sig!("()Z"), &[])?.z())
    }
}

/// android-activity calls this on a thread of its own, once for each activity, and finishes the activity afterwards.
#[unsafe(no_mangle)]
fn android_main(app: AndroidApp) {
    let activity = Activity(app.clone());
    // winit allows one event loop in a process. The first has saved by now, so a new process goes on from its tick.
    let Ok(events) = EventLoop::builder().with_android_app(app.clone()).build() else {
        return activity.call(|env, it| env.call_method(it, jni_str!("startAfresh"), jni_sig!("()V"), &[])?.v());
    };
    if let Err(problem) = Activity(app).play(events) {
        eprintln!("error: {problem}");
        activity.call(|env, it| {
            let message = JString::from_str(env, problem.to_string())?;
            env.call_method(it, jni_str!("complain"), jni_sig!("(Ljava/lang/String;)V"), &[JValue::Object(&message)])?
                .v()
        });
        // The activity, and with it the process, must outlast the message.
        std::thread::sleep(std::time::Duration::from_secs(4));
    }
}
