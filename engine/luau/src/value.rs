//! Lua values, in Luau's own layout. `native/objects.cpp` asserts every offset used here.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::ptr::NonNull;

use glam::Vec3;
use mlua_sys as ffi;

use crate::function::Function;
use crate::stack::Lua;
use crate::table::Table;

/// Ties a handle to a borrow of the [`Lua`], and to its thread.
pub(crate) type Borrowed<'l> = PhantomData<&'l Lua>;

/// Any Lua value. It cannot be collected while `'l` lasts.
#[repr(C, align(8))]
#[derive(Clone, Copy)]
pub struct Value<'l> {
    pub(crate) bits: u64,
    pub(crate) extra: u32,
    pub(crate) tag: i32,
    lua: Borrowed<'l>,
}

/// A value by type.
#[derive(Clone, Copy)]
pub enum Typed<'l> {
    /// `nil`.
    Nil,
    /// A boolean.
    Bool(bool),
    /// A number.
    Number(f64),
    /// A vector.
    Vector(Vec3),
    /// A string.
    Str(Str<'l>),
    /// A table.
    Table(Table<'l>),
    /// A function.
    Function(Function<'l>),
    /// A buffer.
    Buffer(Buffer<'l>),
    /// A coroutine.
    Thread,
    /// A key that only the engine has.
    Secret,
}

#[repr(C)]
pub(crate) struct RawString {
    header: [u64; 2],
    hash: u32,
    length: u32,
}

/// An interned string.
#[derive(Clone, Copy, PartialEq)]
pub struct Str<'l>(pub(crate) NonNull<RawString>, pub(crate) Borrowed<'l>);

/// A `buffer`.
#[derive(Clone, Copy)]
pub struct Buffer<'l>(pub(crate) NonNull<c_void>, pub(crate) Borrowed<'l>);

impl<'l> Str<'l> {
    /// Its contents.
    #[inline]
    pub fn bytes(self) -> &'l [u8] {
        // SAFETY: a string is immutable, and its bytes follow its header.
        unsafe { std::slice::from_raw_parts(self.0.add(1).cast().as_ptr(), self.0.as_ref().length as usize) }
    }

    #[inline]
    pub(crate) fn hash(self) -> u32 {
        // SAFETY: the string is alive.
        unsafe { self.0.as_ref().hash }
    }

    /// With anything that is not UTF-8 replaced.
    pub fn text(self) -> std::borrow::Cow<'l, str> {
        String::from_utf8_lossy(self.bytes())
    }
}

impl Buffer<'_> {
    fn contents(self) -> *mut [u8] {
        // SAFETY: the length is at offset 4 of a live buffer, and the bytes are at offset 8.
        unsafe {
            std::ptr::slice_from_raw_parts_mut(
                self.0.byte_add(8).cast().as_ptr(),
                self.0.byte_add(4).cast::<u32>().read() as usize,
            )
        }
    }

    /// A copy of its contents.
    pub fn to_vec(self) -> Vec<u8> {
        // SAFETY: nothing else runs while the bytes are borrowed.
        unsafe { (*self.contents()).to_vec() }
    }

    /// Overwrites it, unless the length differs.
    pub fn fill(self, bytes: &[u8]) {
        // SAFETY: nothing else runs while the bytes are borrowed, and no slice of them is ever handed out.
        let own = unsafe { &mut *self.contents() };
        if own.len() == bytes.len() {
            own.copy_from_slice(bytes);
        }
    }
}

impl<'l> Value<'l> {
    /// `nil`.
    pub const NIL: Self = Self::raw(ffi::LUA_TNIL, 0, 0);

    #[inline]
    pub(crate) const fn raw(tag: i32, bits: u64, extra: u32) -> Self {
        Self { bits, extra, tag, lua: PhantomData }
    }

    #[inline]
    pub(crate) fn object<T>(tag: i32, pointer: NonNull<T>) -> Self {
        Self::raw(tag, pointer.as_ptr().expose_provenance() as u64, 0)
    }

    #[inline]
    pub(crate) fn pointer<T>(self) -> NonNull<T> {
        NonNull::new(std::ptr::with_exposed_provenance_mut(self.bits as usize)).expect("an object has an address")
    }

    /// A table key that no script can make or name.
    pub const fn secret(number: u64) -> Self {
        Self::raw(ffi::LUA_TLIGHTUSERDATA, number, 0)
    }

    /// Twelve bytes stored as a vector, for use under a secret key.
    #[inline]
    pub fn packed(wide: u64, narrow: u32) -> Self {
        Self::raw(ffi::LUA_TVECTOR, wide, narrow)
    }

    /// What [`Self::packed`] was given.
    #[inline]
    pub fn unpacked(self) -> Option<(u64, u32)> {
        (self.tag == ffi::LUA_TVECTOR).then_some((self.bits, self.extra))
    }

    /// It by type.
    #[inline]
    pub fn typed(self) -> Typed<'l> {
        match self.tag {
            ffi::LUA_TNIL => Typed::Nil,
            ffi::LUA_TBOOLEAN => Typed::Bool(self.bits as u32 != 0),
            ffi::LUA_TNUMBER => Typed::Number(f64::from_bits(self.bits)),
            ffi::LUA_TVECTOR => {
                Typed::Vector([self.bits as u32, (self.bits >> 32) as u32, self.extra].map(f32::from_bits).into())
            }
            ffi::LUA_TSTRING => Typed::Str(Str(self.pointer(), PhantomData)),
            ffi::LUA_TTABLE => Typed::Table(Table(self.pointer(), PhantomData)),
            ffi::LUA_TFUNCTION => Typed::Function(Function(self.pointer(), PhantomData)),
            ffi::LUA_TBUFFER => Typed::Buffer(Buffer(self.pointer(), PhantomData)),
            ffi::LUA_TTHREAD => Typed::Thread,
            _ => Typed::Secret,
        }
    }

    /// Whether it is `nil`.
    #[inline]
    pub fn is_nil(self) -> bool {
        self.tag == ffi::LUA_TNIL
    }

    /// Whether it is anything but a [`Self::secret`].
    #[inline]
    pub fn is_public(self) -> bool {
        self.tag != ffi::LUA_TLIGHTUSERDATA
    }

    /// Neither `nil` nor `false`.
    #[inline]
    pub fn is_true(self) -> bool {
        !matches!(self.typed(), Typed::Nil | Typed::Bool(false))
    }

    /// This value, or the other if this is `nil`.
    #[inline]
    pub fn or_else(self, other: impl FnOnce() -> Self) -> Self {
        if self.is_nil() { other() } else { self }
    }

    /// The table, if it is one.
    #[inline]
    pub fn table(self) -> Option<Table<'l>> {
        (self.tag == ffi::LUA_TTABLE).then(|| Table(self.pointer(), PhantomData))
    }

    /// The string, if it is one.
    #[inline]
    pub fn str(self) -> Option<Str<'l>> {
        (self.tag == ffi::LUA_TSTRING).then(|| Str(self.pointer(), PhantomData))
    }

    /// The function, if it is one.
    #[inline]
    pub fn function(self) -> Option<Function<'l>> {
        (self.tag == ffi::LUA_TFUNCTION).then(|| Function(self.pointer(), PhantomData))
    }

    /// The number, if it is one.
    #[inline]
    pub fn number(self) -> Option<f64> {
        (self.tag == ffi::LUA_TNUMBER).then(|| f64::from_bits(self.bits))
    }

    /// Tells an object or a string from every other that is alive. It must never reach a script.
    #[inline]
    pub fn address(self) -> Option<usize> {
        (self.tag >= ffi::LUA_TSTRING).then_some(self.bits as usize)
    }

    /// Equal for the same value, as long as any object in it is alive.
    #[inline]
    pub fn identity(self) -> (i32, u64, u32) {
        match self.tag {
            ffi::LUA_TNIL => (self.tag, 0, 0),
            ffi::LUA_TBOOLEAN => (self.tag, self.bits & 0xffff_ffff, 0),
            ffi::LUA_TVECTOR => (self.tag, self.bits, self.extra),
            _ => (self.tag, self.bits, 0),
        }
    }

    /// Whether it is a coroutine that has returned or failed.
    pub fn is_finished_thread(self) -> bool {
        let thread = || self.pointer::<ffi::lua_State>().as_ptr();
        // SAFETY: the value is a live thread, and the calls only read its status.
        self.tag == ffi::LUA_TTHREAD
            && unsafe { ffi::lua_costatus(ffi::lua_mainthread(thread()), thread()) } >= ffi::LUA_COFIN
    }

    /// Makes a coroutine that has failed like one that has returned, as `coroutine.close` does.
    pub fn close_if_finished(self) {
        if self.is_finished_thread() {
            // SAFETY: it is a live thread that is not running.
            unsafe { ffi::lua_resetthread(self.pointer::<ffi::lua_State>().as_ptr()) }
        }
    }
}

impl PartialEq for Value<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

macro_rules! into_value {
    ($($from:ty => |$it:ident| $value:expr;)*) => {$(
        impl<'l> From<$from> for Value<'l> {
            #[inline]
            fn from($it: $from) -> Self {
                $value
            }
        }
    )*};
}

into_value! {
    bool => |it| Self::raw(ffi::LUA_TBOOLEAN, it.into(), 0);
    f64 => |it| Self::raw(ffi::LUA_TNUMBER, it.to_bits(), 0);
    f32 => |it| f64::from(it).into();
    usize => |it| (it as f64).into();
    Vec3 => |it| Self::packed(u64::from(it.x.to_bits()) | u64::from(it.y.to_bits()) << 32, it.z.to_bits());
    glam::Vec2 => |it| it.extend(0.0).into();
    Str<'l> => |it| Self::object(ffi::LUA_TSTRING, it.0);
    Table<'l> => |it| Self::object(ffi::LUA_TTABLE, it.0);
    Function<'l> => |it| Self::object(ffi::LUA_TFUNCTION, it.0);
    Buffer<'l> => |it| Self::object(ffi::LUA_TBUFFER, it.0);
}

impl<'l, T: Into<Value<'l>>> From<Option<T>> for Value<'l> {
    #[inline]
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::NIL, Into::into)
    }
}
