//! `reprise export --android`: the Android project, with a game's own id, name and icon.

use std::io::{Cursor, Read};
use std::path::Path;
use std::rc::Rc;

use image::imageops;
use reprise_packages::{File, Package, Problem};
use reprise_runtime::{Cartridge, bundled, licences};
use reprise_scene::{Asset, Picture};

use crate::arguments::Export;
use crate::new::{check_empty, write_files};
use crate::outcome::say;

/// The side of a launcher's icon on the densest screens.
const ICON: u32 = 192;
const ICON_PATH: &str = "app/src/main/res/mipmap-xxxhdpi/icon.png";

fn application_id(game: &Package, given: Option<&str>) -> Result<String, Problem> {
    let own = game.id().replace('-', "_");
    let lead = if own.starts_with(|c: char| c.is_ascii_alphabetic()) { "" } else { "g" };
    let id = given.map_or_else(|| format!("org.reprise.game.{lead}{own}"), String::from);
    let is_name = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphabetic())
            && part.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    let help = "it is two or more names joined by dots, each a letter and then letters, digits or _".to_string();
    let is_valid = id.contains('.') && id.split('.').all(is_name);
    if is_valid { Ok(id) } else { Err(Problem::new(format!("\"{id}\" is no application id")).help(help)) }
}

/// Within quotes, Android gives a meaning only to a quote and a backslash.
fn string_resource(text: &str) -> String {
    let quoted = text.replace(char::is_control, " ").replace('\\', "\\\\").replace('"', "\\\"");
    let escaped = quoted.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    format!("<resources>\n    <string name=\"title\" formatted=\"false\">\"{escaped}\"</string>\n</resources>\n")
}

/// The middle of the game's icon, or failing that of its cover.
fn icon(game: &Package) -> Result<Option<File>, Problem> {
    let names = ["icon.svg", "icon.png", "cover.svg", "cover.png"];
    let Some((name, file)) = names.into_iter().find_map(|name| Some((name, game.files.get(name)?))) else {
        return Ok(None);
    };
    let failed = |cause: String| Problem::new(cause).in_file(game.id(), name);
    let picture =
        Picture::decode(&Asset { name: name.into(), hash: file.hash, bytes: Rc::new(file.clone()) }).map_err(failed)?;
    let size =
        (picture.size / picture.size.min_element() * ICON as f32).as_uvec2().map(|side| side.clamp(ICON, 8 * ICON));
    let (corner, mut png) = ((size - ICON) / 2, Cursor::new(Vec::new()));
    let mut square = imageops::crop_imm(&picture.rasterise(size), corner.x, corner.y, ICON, ICON).to_image();
    for image::Rgba([channels @ .., alpha]) in square.pixels_mut() {
        *channels = channels.map(|it| (u32::from(it) * 255 / u32::from(*alpha).max(1)).min(255) as u8);
    }
    square.write_to(&mut png, image::ImageFormat::Png).map_err(|error| failed(error.to_string()))?;
    Ok(Some(File::new(png.into_inner())))
}

/// The engine's libraries in a Reprise APK, by their place in a project.
fn libraries(apk: &Path) -> Result<Vec<(String, File)>, Box<dyn std::error::Error>> {
    let (mut zip, mut found) = (zip::ZipArchive::new(std::fs::File::open(apk)?)?, Vec::new());
    for abi in ["arm64-v8a", "x86_64"] {
        for name in ["libreprise_android.so", "libc++_shared.so"] {
            let mut bytes = Vec::new();
            zip.by_name(&format!("lib/{abi}/{name}"))?.take(1 << 28).read_to_end(&mut bytes)?;
            found.push((format!("app/src/main/jniLibs/{abi}/{name}"), File::new(bytes)));
        }
    }
    Ok(found)
}

pub fn write_project(cartridge: &Cartridge, arguments: &Export) -> Result<(), Problem> {
    let (game, mut files) = (&cartridge.packages[0], bundled("android/"));
    let (id, version) = (application_id(game, arguments.id.as_deref())?, &game.manifest.version);
    let code = (version.major.min(2000) * 1_000_000 + version.minor.min(999) * 1000 + version.patch.min(999)).max(1);
    let own = [
        ("gradle.properties", format!("app.id={id}\napp.version={version}\napp.code={code}\n").into_bytes()),
        ("app/src/main/res/values/strings.xml", string_resource(&game.manifest.title).into()),
        ("app/src/main/assets/game.reprise", cartridge.to_bytes()),
        ("app/src/main/assets/licences.txt", licences().into()),
    ];
    files.extend(own.map(|(path, bytes)| (path.into(), File::new(bytes))));
    files.extend(icon(game)?.map(|icon| (ICON_PATH.into(), icon)));
    if let Some(apk) = &arguments.runtime {
        let unusable = |error| Problem::new(format!("{} is not an APK of Reprise: {error}", apk.display()));
        files.extend(libraries(apk).map_err(unusable)?);
    }
    let dir = arguments.output.clone().unwrap_or_else(|| format!("{}-android", game.id()).into());
    let written = check_empty(&dir).and_then(|()| write_files(&dir, files));
    let written = written.and_then(|()| crate::export::make_runnable(&dir.join("make-apk")));
    written.map_err(|error| Problem::new(format!("cannot make a project in {}: {error}", dir.display())))?;
    let needs = if arguments.runtime.is_some() { "" } else { ", with REPRISE_SOURCE naming a checkout of Reprise" };
    say(format!("wrote {}; its script `make-apk` makes the APK{needs}", dir.display()));
    Ok(())
}
