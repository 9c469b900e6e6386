// What Luau's public API cannot do: work on objects without the stack, and take closures apart and rebuild them.
// Nothing here runs the garbage collector, except reprise_collect_step.

#include <cstddef>
#include <ctime>

#include "lapi.h"
#include "lbuffer.h"
#include "ldo.h"
#include "lfunc.h"
#include "lgc.h"
#include "lmem.h"
#include "lstring.h"
#include "ltable.h"

// The layouts that src/value.rs, table.rs and stack.rs repeat.
static_assert(sizeof(TValue) == 16 && offsetof(TValue, tt) == 12 && sizeof(LuaNode) == 32);
static_assert(offsetof(LuaTable, readonly) == 4 && offsetof(LuaTable, safeenv) == 5 && offsetof(LuaTable, lsizenode) == 6);
static_assert(offsetof(LuaTable, sizearray) == 8 && offsetof(LuaTable, metatable) == 16);
static_assert(offsetof(LuaTable, array) == 24 && offsetof(LuaTable, node) == 32);
static_assert(offsetof(TString, hash) == 16 && offsetof(TString, len) == 20 && offsetof(TString, data) == 24);
static_assert(offsetof(Buffer, len) == 4 && offsetof(Buffer, data) == 8 && offsetof(UpVal, v) == 8);
static_assert(offsetof(lua_State, top) == 8 && offsetof(lua_State, base) == 16);
static_assert(LUA_TVECTOR == 4 && LUA_TSTRING == 5 && LUA_TBUFFER == 10 && LUA_TUPVAL == 15);

// Matches `Code` in src/function.rs.
struct Code
{
    Proto* proto;
    uintptr_t tag;
    int literal;
    int upvalues;
    int arity;
    int children;
};

extern "C"
{
// The collector then finds no table weak, so what a script can see never depends on when it ran.
void reprise_forbid_weak_tables(lua_State* L)
{
    TString* unused = luaS_newliteral(L, "\0\xff__mode");
    luaS_fix(unused);
    L->global->tmname[TM_MODE] = unused;
}

// The time for which the process has had a core, where the system counts that, and otherwise the time that has passed.
double reprise_process_seconds()
{
    return double(clock()) / CLOCKS_PER_SEC;
}

// After Rust has unwound through the main thread's calls, which Luau then had no chance to end.
void reprise_abandon_calls(lua_State* L, int height)
{
    L->ci = L->base_ci;
    L->base = L->ci->base;
    luaF_close(L, L->base + height);
    L->top = L->base + height;
    L->nCcalls = L->baseCcalls = 0;
    L->isactive = false;
}

// Calls a function for no results. After an error it returns the status, and the calls that failed are still on the stack.
int reprise_try_call(lua_State* L, int arguments)
{
    Pfunc call = [](lua_State* L, void* arguments) { lua_call(L, *static_cast<int*>(arguments), 0); };
    return luaD_rawrunprotected(L, call, &arguments);
}

// Lets the error that reprise_try_call held up go on.
void reprise_rethrow(lua_State* L, int status)
{
    luaD_throw(L, status);
}

// A coroutine that has finished.
lua_State* reprise_dead_thread(lua_State* L)
{
    return luaE_newthread(L);
}

// Another native closure with the same function and the same values.
Closure* reprise_native_copy(lua_State* L, Closure* original)
{
    Closure* copy = luaF_newCclosure(L, original->nupvalues, original->env);
    copy->c.f = original->c.f;
    copy->c.cont = original->c.cont;
    for (int index = 0; index < original->nupvalues; index++)
        setobj(L, &copy->c.upvals[index], &original->c.upvals[index]);
    return copy;
}

void reprise_collect_step(lua_State* L)
{
    luaC_checkGC(L);
}

void reprise_push(lua_State* L, const TValue* value)
{
    if (L->top >= L->ci->top)
        lua_rawcheckstack(L, 1);
    luaC_threadbarrier(L);
    setobj2s(L, L->top, value);
    L->top++;
}

TString* reprise_string(lua_State* L, const char* bytes, size_t length)
{
    return luaS_newlstr(L, bytes, length);
}

Buffer* reprise_buffer(lua_State* L, size_t length)
{
    return luaB_newbuffer(L, length);
}

LuaTable* reprise_table(lua_State* L, int array, int hash)
{
    return luaH_new(L, array, hash);
}

LuaTable* reprise_table_clone(lua_State* L, LuaTable* table)
{
    return luaH_clone(L, table);
}

const TValue* reprise_table_get(LuaTable* table, const TValue* key)
{
    return luaH_get(table, key);
}

void reprise_table_set(lua_State* L, LuaTable* table, const TValue* key, const TValue* value)
{
    if (ttisnil(value) && ttisnil(luaH_get(table, key)))
        return;
    TValue* slot = luaH_set(L, table, key);
    setobj2t(L, slot, value);
    luaC_barriert(L, table, value);
}

void reprise_table_resize(lua_State* L, LuaTable* table, int array)
{
    luaH_resizearray(L, table, array);
}

void reprise_table_clear(LuaTable* table)
{
    luaH_clear(table);
}

void reprise_table_freeze(lua_State* L, LuaTable* table, bool frozen)
{
    luaH_setreadonly(L, table, frozen);
}

void reprise_table_set_metatable(lua_State* L, LuaTable* table, LuaTable* metatable)
{
    table->metatable = metatable;
    if (metatable)
        luaC_objbarrier(L, table, metatable);
}

Closure* reprise_native(lua_State* L, lua_CFunction function)
{
    Closure* closure = luaF_newCclosure(L, 0, L->gt);
    closure->c.f = function;
    return closure;
}

void reprise_describe(Proto* proto, Code* code)
{
    *code = {proto, uintptr_t(proto->userdata), proto->bytecodeid, proto->nups, proto->is_vararg ? 255 : proto->numparams, proto->sizep};
}

Proto* reprise_proto(Closure* closure)
{
    return closure->isC ? nullptr : closure->l.p;
}

Proto* reprise_proto_child(Proto* proto, int index)
{
    return proto->p[index];
}

void reprise_proto_tag(Proto* proto, uintptr_t tag)
{
    proto->userdata = reinterpret_cast<void*>(tag);
}

TString* reprise_proto_upvalue_name(Proto* proto, int index)
{
    return index < proto->sizeupvalues ? proto->upvalues[index] : nullptr;
}

Closure* reprise_closure(lua_State* L, Proto* proto, LuaTable* globals)
{
    return luaF_newLclosure(L, proto->nups, globals, proto);
}

// Null past the last one.
const TValue* reprise_upvalue(Closure* closure, int index)
{
    return index >= closure->nupvalues ? nullptr : closure->isC ? &closure->c.upvals[index] : &closure->l.uprefs[index];
}

void reprise_set_upvalue(lua_State* L, Closure* closure, int index, const TValue* value)
{
    setobj(L, &closure->l.uprefs[index], value);
    luaC_barrier(L, closure, value);
}

UpVal* reprise_cell(lua_State* L)
{
    UpVal* cell = luaM_newgco(L, UpVal, sizeof(UpVal), L->activememcat, LUA_TUPVAL);
    luaC_init(L, cell, LUA_TUPVAL);
    cell->markedopen = 0;
    cell->v = &cell->u.value;
    setnilvalue(cell->v);
    return cell;
}

void reprise_set_cell(lua_State* L, UpVal* cell, const TValue* value)
{
    setobj(L, cell->v, value);
    luaC_barrier(L, cell, value);
}

// The tag of the innermost running function whose tag has a bit of `mask`, or 0.
uintptr_t reprise_caller(lua_State* L, uintptr_t mask)
{
    for (CallInfo* frame = L->ci; frame > L->base_ci; frame--)
        if (isLua(frame) && (uintptr_t(ci_func(frame)->l.p->userdata) & mask))
            return uintptr_t(ci_func(frame)->l.p->userdata);
    return 0;
}

// The tag of the function `level` calls below the running one, or 0.
uintptr_t reprise_frame_tag(lua_State* L, int level)
{
    if (level >= L->ci - L->base_ci || !isLua(L->ci - level))
        return 0;
    return uintptr_t(ci_func(L->ci - level)->l.p->userdata);
}
}
