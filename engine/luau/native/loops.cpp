// The rest of a `for` over a list, from the first place that its array does not fill.
//
// The loop follows 1, 2, 3, … for as long as each is set, and so meets what is appended on the way. At the first gap
// it takes the higher positions that are set at that moment, and visits those that still are when their turn comes.
// None of that depends on which keys are in the array and which in the hash part.

#include <algorithm>
#include <climits>

#include "lgc.h"
#include "ltable.h"
#include "lvm.h"

namespace
{
// Calls `visit` with each position above `after` that is set: the array's in order, and then the others.
template<typename Visit>
void eachPosition(LuaTable* table, int after, Visit visit)
{
    for (int index = after; index < table->sizearray; index++)
        if (!ttisnil(&table->array[index]))
            visit(index + 1);
    for (int index = 0; index < sizenode(table); index++)
    {
        LuaNode* node = gnode(table, index);
        double key = !ttisnil(gval(node)) && ttisnumber(gkey(node)) ? nvalue(gkey(node)) : 0;
        if (key > after && key <= INT_MAX && key == int(key))
            visit(int(key));
    }
}

// A list of the table itself and then its positions above `after`, in order. Null if there are none.
LuaTable* listRest(lua_State* L, LuaTable* table, int after)
{
    int count = 0, inArray = 0;
    eachPosition(table, after, [&](int key) { count++, inArray += key <= table->sizearray; });
    if (count == 0)
        return nullptr;
    LuaTable* rest = luaH_new(L, count + 1, 0);
    TValue* end = rest->array;
    sethvalue(L, end++, table);
    eachPosition(table, after, [&](int key) { setnvalue(end++, key); });
    std::sort(rest->array + 1 + inArray, end, [](const TValue& a, const TValue& b) { return nvalue(&a) < nvalue(&b); });
    return rest;
}

bool give(lua_State* L, StkId ra, int cursor, int key, const TValue* value)
{
    setpvalue(ra + 2, reinterpret_cast<void*>(uintptr_t(unsigned(cursor))), LU_TAG_ITERATOR);
    setnvalue(ra + 3, key);
    setobj2s(L, ra + 4, value);
    return true;
}
} // namespace

// Up to the gap, ra + 1 is the table and ra + 2 the last position. From there on they are what listRest made, and minus
// the last place in it. Read as unsigned, that is past any array, so the inline paths always come here.
bool luaV_nextinlist(lua_State* L, StkId ra)
{
    int cursor = int(reinterpret_cast<uintptr_t>(pvalue(ra + 2)));
    if (cursor >= 0)
    {
        LuaTable* table = hvalue(ra + 1);
        if (const TValue* next = luaH_getnum(table, cursor + 1); !ttisnil(next))
            return give(L, ra, cursor + 1, cursor + 1, next);
        LuaTable* rest = listRest(L, table, cursor);
        if (!rest)
            return false;
        sethvalue(L, ra + 1, rest);
        cursor = 0;
    }
    LuaTable* rest = hvalue(ra + 1);
    for (int place = 1 - cursor; place < rest->sizearray; place++)
    {
        int key = int(nvalue(&rest->array[place]));
        if (const TValue* value = luaH_getnum(hvalue(rest->array), key); !ttisnil(value))
            return give(L, ra, -place, key, value);
    }
    return false;
}
