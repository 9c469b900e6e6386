// Gives a file of Luau the `libm` crate's functions under the C library's names. It comes after all other headers.
// What IEEE 754 fixes to the bit, such as sqrt, floor and fmod, stays the C library's.
#pragma once

#include <math.h>

extern "C"
{
double reprise_sin(double x);
double reprise_cos(double x);
double reprise_tan(double x);
double reprise_asin(double x);
double reprise_acos(double x);
double reprise_atan(double x);
double reprise_sinh(double x);
double reprise_cosh(double x);
double reprise_tanh(double x);
double reprise_exp(double x);
double reprise_log(double x);
double reprise_log2(double x);
double reprise_log10(double x);
double reprise_atan2(double y, double x);
double reprise_pow(double x, double y);
}

#define sin reprise_sin
#define cos reprise_cos
#define tan reprise_tan
#define asin reprise_asin
#define acos reprise_acos
#define atan reprise_atan
#define sinh reprise_sinh
#define cosh reprise_cosh
#define tanh reprise_tanh
#define exp reprise_exp
#define log reprise_log
#define log2 reprise_log2
#define log10 reprise_log10
#define atan2 reprise_atan2
#define pow reprise_pow
