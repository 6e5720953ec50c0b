/* Written by coefficients.sollya. A comment gives the accuracy of the fit, as a share of the result. */
#pragma once

#include "pair.h"

namespace heddle
{
INLINE float exp_poly(float x)
{
    return horner(x, {0x1.fffffcp-2f, 0x1.55548cp-3f, 0x1.55588ap-5f, 0x1.123e84p-7f, 0x1.6a8768p-10f}); /* 28 bits */
}

INLINE double exp_poly(double x)
{
    return horner(x, {0x1.0000000000009p-1, 0x1.55555555554fep-3, 0x1.555555555093fp-5, 0x1.111111112646ep-7,
                      0x1.6c16c1845b1b5p-10, 0x1.a01a013567c1fp-13, 0x1.a01998d1d4859p-16, 0x1.71df04a50b506p-19,
                      0x1.28af18dba5721p-22, 0x1.adc086dbeeff3p-26}); /* 57 bits */
}

INLINE float expm1_poly(float x)
{
    return horner(
        x, {0x1p-1f, 0x1.555556p-3f, 0x1.5554f6p-5f, 0x1.110fcep-7f, 0x1.6d3dd4p-10f, 0x1.a2c03ep-13f}); /* 30 bits */
}

INLINE double expm1_poly(double x)
{
    return horner(x, {0x1p-1, 0x1.5555555555559p-3, 0x1.555555555555ap-5, 0x1.111111110f4f1p-7, 0x1.6c16c16c13c1ap-10,
                      0x1.a01a01b0e7864p-13, 0x1.a01a01b546958p-16, 0x1.71ddf539a572fp-19, 0x1.27e4b8b4e4954p-22,
                      0x1.af64e135f8503p-26, 0x1.1fad40074aedap-29}); /* 61 bits */
}

INLINE float sinh_poly(float x)
{
    return horner(x, {0x1.555556p-3f, 0x1.1110dp-7f, 0x1.a02e28p-13f, 0x1.7385p-19f}); /* 30 bits */
}

INLINE double sinh_poly(double x)
{
    return horner(x, {0x1.5555555555556p-3, 0x1.1111111111004p-7, 0x1.a01a01a03b8f8p-13, 0x1.71de3a36c7aefp-19,
                      0x1.ae6473b4f2ffdp-26, 0x1.611567bc23a4cp-33, 0x1.b6454785b9216p-41}); /* 60 bits */
}

INLINE float tanh_poly(float x)
{
    return horner(x, {-0x1.555502p-2f, 0x1.10fcbap-3f, -0x1.b6eaa6p-5f, 0x1.49f14cp-6f, -0x1.5338bep-8f}); /* 25 bits */
}

INLINE double tanh_poly(double x)
{
    return horner(x, {-0x1.555555555554p-2, 0x1.111111110f281p-3, -0x1.ba1ba1b86fcc8p-5, 0x1.664f48296ac09p-6,
                      -0x1.226e2aaf34673p-7, 0x1.d6d234e373eb6p-9, -0x1.7d8ec78f98b0fp-10, 0x1.34a39af7b40f6p-11,
                      -0x1.ecf20ac6be1dfp-13, 0x1.72d46b3dcf40ep-14, -0x1.c9d0c967db9fcp-16,
                      0x1.471ba72cd2cc6p-18}); /* 57 bits */
}

INLINE float log_poly(float x)
{
    return horner(x, {-0x1.fffffcp-2f, 0x1.55554ap-2f, -0x1.000346p-2f, 0x1.99a61ep-3f, -0x1.544818p-3f, 0x1.2256aep-3f,
                      -0x1.0e40eep-3f, 0x1.08abd2p-3f, -0x1.3d4f2ep-4f}); /* 27 bits */
}

INLINE float atanh_poly(float x)
{
    return horner(x, {0x1.555556p-4f, 0x1.99989p-7f, 0x1.24b426p-9f, 0x1.d0dde2p-12f}); /* 34 bits */
}

INLINE double atanh_poly(double x)
{
    return horner(x, {0x1.5555555555581p-4, 0x1.9999999984682p-7, 0x1.2492493e8dabbp-9, 0x1.c71c5470b8e14p-12,
                      0x1.7465ce2b012c7p-14, 0x1.39ac08c02da9fp-16, 0x1.2ea62f9acadf7p-18}); /* 59 bits */
}

INLINE double atanh_rest_poly(double x)
{
    return horner(x, {0x1.9999999999999p-7, 0x1.249249249297ap-9, 0x1.c71c71c618847p-12, 0x1.745d17febd393p-14,
                      0x1.3b136bb58526ep-16, 0x1.111ff3572e445p-18, 0x1.de3e407fcf22ep-21,
                      0x1.eb417b25e5778p-23}); /* 71 bits */
}

INLINE float sin_poly(float x) { return horner(x, {-0x1.555544p-3f, 0x1.1106b8p-7f, -0x1.9915ccp-13f}); /* 27 bits */ }

INLINE double sin_poly(double x)
{
    return horner(x, {-0x1.5555555555549p-3, 0x1.111111110f80bp-7, -0x1.a01a019bf60e6p-13, 0x1.71de35572277dp-19,
                      -0x1.ae5e475508aaap-26, 0x1.5d88c1279f358p-33}); /* 57 bits */
}

INLINE float cos_poly(float x)
{
    return horner(x, {-0x1p-1f, 0x1.55554ep-5f, -0x1.6c0e4ep-10f, 0x1.9a7352p-16f}); /* 32 bits */
}

INLINE double cos_poly(double x)
{
    return horner(x, {-0x1p-1, 0x1.5555555555552p-5, -0x1.6c16c16c15ee7p-10, 0x1.a01a019df4766p-16,
                      -0x1.27e4f8e8ae9efp-22, 0x1.1eea7bd64deabp-29, -0x1.8ff53596ea0e6p-37}); /* 62 bits */
}

INLINE float tan_poly(float x)
{
    return horner(x, {0x1.555562p-2f, 0x1.110cf8p-3f, 0x1.baf9c2p-5f, 0x1.5b665ap-6f, 0x1.6a050ap-7f, -0x1.87e9bap-13f,
                      0x1.27ea7ep-8f}); /* 28 bits */
}

INLINE double tan_poly(double x)
{
    return horner(x, {0x1.555555555555bp-2, 0x1.111111111074cp-3, 0x1.ba1ba1babc2b3p-5, 0x1.664f485b728ffp-6,
                      0x1.226e3aecc5a85p-7, 0x1.d6d2cffa0538ep-9, 0x1.7db321aee8116p-10, 0x1.34aa6d32373b2p-11,
                      0x1.0020682b0fca6p-12, 0x1.58a24ebeb6337p-14, 0x1.251eb3f26d553p-14, -0x1.e8d8f94cc72a4p-16,
                      0x1.b1508ec0679bbp-15, -0x1.b0ff26d11cb4bp-16, 0x1.54821ef629ddap-17}); /* 59 bits */
}

INLINE float sinpi_poly(float x) { return horner(x, {-0x1.4abbcp2f, 0x1.46608ep1f, -0x1.2de16cp-1f}); /* 27 bits */ }

INLINE double sinpi_poly(double x)
{
    return horner(x, {-0x1.4abbce625be48p2, 0x1.466bc67758f8p1, -0x1.32d2cce353de6p-1, 0x1.50783039d4b6ap-4,
                      -0x1.e300c0a1918d7p-8, 0x1.e40c5d397feefp-12}); /* 57 bits */
}

INLINE float cospi_poly(float x)
{
    return horner(x, {-0x1.3bd3ccp2f, 0x1.03c1a6p2f, -0x1.55ab6ep0f, 0x1.d27ec8p-3f}); /* 30 bits */
}

INLINE double cospi_poly(double x)
{
    return horner(x, {-0x1.3bd3cc9be45dep2, 0x1.03c1f081b5a3cp2, -0x1.55d3c7e3bc045p0, 0x1.e1f5066e00622p-3,
                      -0x1.a6d1db44dc652p-6, 0x1.f9bed229b9af9p-10, -0x1.ae5623d50db94p-14}); /* 60 bits */
}

INLINE float asin_poly(float x)
{
    return horner(x, {0x1.5555c2p-3f, 0x1.33036cp-4f, 0x1.745f4ap-5f, 0x1.8d2b7ep-6f, 0x1.58acc4p-5f}); /* 27 bits */
}

INLINE double asin_poly(double x)
{
    return horner(x, {0x1.5555555555568p-3, 0x1.333333332fa8fp-4, 0x1.6db6db7112075p-5, 0x1.f1c71ae97fe07p-6,
                      0x1.6e8bd67d28461p-6, 0x1.1c4a7a73170abp-6, 0x1.ca138d25c2b68p-7, 0x1.75e1881ac06fp-7,
                      0x1.5f55ce22f6f16p-7, 0x1.009f76e843d5ap-8, 0x1.5bb0161dcf99dp-6, -0x1.4d3d1cb74b61fp-6,
                      0x1.080a7d1b910e7p-5}); /* 59 bits */
}

INLINE float atan_poly(float x)
{
    return horner(x, {-0x1.555544p-2f, 0x1.99935p-3f, -0x1.242fd4p-3f, 0x1.c12e52p-4f, -0x1.59e78p-4f, 0x1.e09fb6p-5f,
                      -0x1.053d1p-5f, 0x1.723238p-7f, -0x1.ecaaa8p-10f}); /* 28 bits */
}

INLINE double atan_poly(double x)
{
    return horner(
        x, {-0x1.5555555555544p-2, 0x1.999999999755fp-3,  -0x1.24924923e2a71p-3,  0x1.c71c71944f3bcp-4,
            -0x1.745d12fb03b2bp-4, 0x1.3b1374b8040afp-4,  -0x1.110ebdbed4cbp-4,   0x1.e1c071f367a04p-5,
            -0x1.ae72e0a5c7c06p-5, 0x1.831d9c3e01e7cp-5,  -0x1.5a4d45dacfe71p-5,  0x1.2d7d38a6a9836p-5,
            -0x1.ee0487bd2b357p-6, 0x1.6d16b2ffa9c0bp-6,  -0x1.d083a6cd6099ap-7,  0x1.e42b72e951fb5p-8,
            -0x1.86d4364775e7ep-9, 0x1.c5851a9728ab1p-11, -0x1.4e3425e247e78p-13, 0x1.d3a707fadf85cp-17}); /* 57 bits */
}

INLINE float erf_poly(float x)
{
    return horner(x, {0x1.06eba8p-3f, -0x1.81274p-2f, 0x1.ce2d52p-4f, -0x1.b7fec4p-6f, 0x1.542fecp-8f, -0x1.a5197ap-11f,
                      0x1.4c5cb4p-14f}); /* 29 bits */
}

INLINE double erf_poly(double x)
{
    return horner(x, {0x1.06eba8214db68p-3, -0x1.812746b0379b5p-2, 0x1.ce2f21a040b02p-4, -0x1.b82ce311f7069p-6,
                      0x1.565bccf908894p-8, -0x1.c02db03ff6859p-11, 0x1.f9a2bb4bba0e4p-14, -0x1.f4ca5bb2856d7p-17,
                      0x1.b9807f233887fp-20, -0x1.5c0bc3130e26fp-23, 0x1.d73d744d56d18p-27,
                      -0x1.ac1a4196e3b8fp-31}); /* 55 bits */
}

INLINE float log_erfc_poly(float x)
{
    return horner(x, {-0x1.558eaep1f, -0x1.e7531ap1f, -0x1.3763dap0f, -0x1.ea62f4p-5f, 0x1.d3322cp-7f, -0x1.589a7ap-9f,
                      0x1.17d1d4p-12f}); /* 26 bits */
}

INLINE double log_erfc_poly(double x)
{
    return horner(x, {-0x1.d97fbf27aa2a1p0, -0x1.51c9b0006c23bp1, -0x1.afabc11a293a4p-1, -0x1.5477f09c232bcp-5,
                      0x1.48c9d3eebc066p-7, -0x1.033f65ec65426p-9, 0x1.f1b3924532d27p-13, 0x1.b8de604276d65p-16,
                      -0x1.c7a80bb174db8p-16, 0x1.42706105b97d3p-17, -0x1.1495d43b04d53p-19, 0x1.3521d39cca6eap-23,
                      0x1.9f5a3679ddfebp-24, -0x1.bb024291329dep-25, 0x1.fa1ba0c3ea72p-27, -0x1.82df8cf0955fcp-29,
                      0x1.8b4691aea8657p-32, -0x1.eabeb251f4b9p-36, 0x1.184b7e1818814p-40}); /* 58 bits */
}

INLINE float erfcx_poly(float x)
{
    return horner(x, {0x1.1ba03ap-2f, -0x1.7a9d82p-1f, 0x1.a13268p-1f, -0x1.45025ep-2f, -0x1.dc1806p-3f, 0x1.afc7eap-3f,
                      0x1.0fd592p-3f, -0x1.0f0b3p-3f, -0x1.590eeap-4f, 0x1.345c0ep-4f}); /* 23 bits */
}

INLINE double erfcx_poly(double x)
{
    return horner(x, {0x1.dd2c8b74febf8p-3,  -0x1.7d8f1c452473ep-1, 0x1.8d4ecb405c533p0,   -0x1.47938f4c73252p1,
                      0x1.c0398cb6f6451p1,   -0x1.00428c8fe5a5ap2,  0x1.e1a95641b8954p1,   -0x1.625ed099a35ep1,
                      0x1.63f260b545476p0,   -0x1.a2bedcacf5b44p-3, -0x1.77d67a06a601ep-2, 0x1.4dcd91c1f12fdp-2,
                      -0x1.1ec5c86975caap-5, -0x1.09f050c9f33ep-3,  0x1.36707e33b0e0fp-4,  0x1.2211d5ab9b25fp-5,
                      -0x1.a40757877cc6dp-5, -0x1.4bea92e6ccb63p-8, 0x1.d6d88232e55e6p-6,  -0x1.ca3bed332b827p-10,
                      -0x1.bd7d1e7ec859ep-7, 0x1.5a528f41ff2ap-10,  0x1.ff73abf367f7cp-9}); /* 54 bits */
}

INLINE double lgamma_poly(double x)
{
    return horner(x, {0x1.4a34cc4a60fa6p-2, -0x1.13e001a557608p-4, 0x1.51322ac7d86d8p-6, -0x1.e404fc218e40cp-8,
                      0x1.7add6ead9787fp-9, -0x1.38ac5c2d06e59p-10, 0x1.0b36af80ea225p-11, -0x1.d3fd4b87dba3p-13,
                      0x1.a127bd3fe3cd6p-14, -0x1.78de962ebe2a7p-15, 0x1.580a99318784p-16, -0x1.3cb41fb4f6d0ap-17,
                      0x1.26001e8a3f23fp-18, -0x1.1272061cdc39ap-19, 0x1.f28b5c29ea98ap-21, -0x1.ce5dd006a017ap-22,
                      0x1.22ac72a211601p-22, -0x1.1f9aca20819e3p-23}); /* 55 bits */
}

INLINE double stirling_poly(double x)
{
    return horner(x, {0x1.5555555555555p-4, -0x1.6c16c16c10997p-9, 0x1.a01a015dd610fp-11, -0x1.3813320aa36a4p-11,
                      0x1.b920e2fd0de6dp-11, -0x1.ee6cb687cd057p-10, 0x1.467633dab1bacp-8}); /* 60 bits */
}

constexpr u64 two_over_pi[] = {0,
                               11743562013128004905u,
                               18169587780923219392u,
                               15808362127397457985u,
                               18325537948574664033u,
                               13196794004601950944u,
                               452944820249399836u,
                               18311050168422213438u,
                               16754012890938950788u,
                               16833452818741296705u,
                               4148332274289687028u,
                               11278244420634880059u,
                               2303758334597371919u,
                               17235013589178936607u,
                               7869616827067468215u,
                               5712322887342352941u,
                               8441921394348257659u,
                               4397547296490951402u,
                               7780917995555872008u,
                               6197850593633725355u};
} // namespace heddle
