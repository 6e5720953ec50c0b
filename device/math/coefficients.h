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
        x, {0x1p-1f, 0x1.555556p-3f, 0x1.5554f6p-5f, 0x1.110fcep-7f, 0x1.6d3dd4p-10f, 0x1.a2c04p-13f}); /* 30 bits */
}

INLINE double expm1_poly(double x)
{
    return horner(x, {0x1p-1, 0x1.5555555555559p-3, 0x1.555555555555ap-5, 0x1.111111110f4f1p-7, 0x1.6c16c16c13c1p-10,
                      0x1.a01a01b0e783ap-13, 0x1.a01a01b54c079p-16, 0x1.71ddf539b25a3p-19, 0x1.27e4b8a5c7967p-22,
                      0x1.af64e116dd58bp-26, 0x1.1fad5b07ed645p-29}); /* 61 bits */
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
    return horner(x, {-0x1.555502p-2f, 0x1.10fcb8p-3f, -0x1.b6ea54p-5f, 0x1.49ef4cp-6f, -0x1.5330ecp-8f}); /* 25 bits */
}

INLINE double tanh_poly(double x)
{
    return horner(x, {-0x1.555555555554p-2, 0x1.111111110f281p-3, -0x1.ba1ba1b86fd0fp-5, 0x1.664f48296c4b5p-6,
                      -0x1.226e2aaf6c4f2p-7, 0x1.d6d234ec0f379p-9, -0x1.7d8ec7f66340dp-10, 0x1.34a39e025613cp-11,
                      -0x1.ecf228355bcd8p-13, 0x1.72d4c372740dcp-14, -0x1.c9d1f3ec316bdp-16,
                      0x1.471d5b6fd9472p-18}); /* 57 bits */
}

INLINE float log_poly(float x)
{
    return horner(x, {-0x1.fffffcp-2f, 0x1.55554ap-2f, -0x1.000346p-2f, 0x1.99a61ep-3f, -0x1.544818p-3f, 0x1.2256aep-3f,
                      -0x1.0e40eep-3f, 0x1.08abdp-3f, -0x1.3d4f24p-4f}); /* 27 bits */
}

INLINE float atanh_poly(float x)
{
    return horner(x, {0x1.555556p-4f, 0x1.99989p-7f, 0x1.24b426p-9f, 0x1.d0dde2p-12f}); /* 34 bits */
}

INLINE double atanh_poly(double x)
{
    return horner(x, {0x1.5555555555581p-4, 0x1.9999999984682p-7, 0x1.2492493e8dabfp-9, 0x1.c71c5470b8725p-12,
                      0x1.7465ce2b24c73p-14, 0x1.39ac08bb47299p-16, 0x1.2ea62fd904f0dp-18}); /* 59 bits */
}

INLINE double atanh_rest_poly(double x)
{
    return horner(x, {0x1.9999999999999p-7, 0x1.249249249297ap-9, 0x1.c71c71c618847p-12, 0x1.745d17febd392p-14,
                      0x1.3b136bb585342p-16, 0x1.111ff3572a669p-18, 0x1.de3e4080c4983p-21,
                      0x1.eb417b1adde9fp-23}); /* 71 bits */
}

INLINE float sin_poly(float x) { return horner(x, {-0x1.555544p-3f, 0x1.1106b8p-7f, -0x1.9915ccp-13f}); /* 27 bits */ }

INLINE double sin_poly(double x)
{
    return horner(x, {-0x1.5555555555549p-3, 0x1.111111110f7efp-7, -0x1.a01a019bef781p-13, 0x1.71de354f53bcp-19,
                      -0x1.ae5e4p-26, 0x1.5d866p-33}); /* 57 bits */
}

INLINE float cos_poly(float x)
{
    return horner(x, {-0x1p-1f, 0x1.55554ep-5f, -0x1.6c0e4ep-10f, 0x1.9a7352p-16f}); /* 32 bits */
}

INLINE double cos_poly(double x)
{
    return horner(x, {-0x1p-1, 0x1.5555555555552p-5, -0x1.6c16c16c15f05p-10, 0x1.a01a019df9be7p-16,
                      -0x1.27e4f8edcfd51p-22, 0x1.1eea8p-29, -0x1.8ff7ap-37}); /* 62 bits */
}

INLINE float tan_poly(float x)
{
    return horner(x, {0x1.555562p-2f, 0x1.110cf8p-3f, 0x1.baf9c2p-5f, 0x1.5b665ap-6f, 0x1.6a050ap-7f, -0x1.87e9bap-13f,
                      0x1.27ea7ep-8f}); /* 28 bits */
}

INLINE double tan_poly(double x)
{
    return horner(x, {0x1.555555555555bp-2, 0x1.111111111074cp-3, 0x1.ba1ba1babc2b3p-5, 0x1.664f485b72902p-6,
                      0x1.226e3aecc59efp-7, 0x1.d6d2cffa06302p-9, 0x1.7db321aef368p-10, 0x1.34aa6d30390e7p-11,
                      0x1.002068476886ep-12, 0x1.58a24cf7060f3p-14, 0x1.251eb872ecfdbp-14, -0x1.e8d916989c61dp-16,
                      0x1.b1509dac034f4p-15, -0x1.b0ff382bf4c1p-16, 0x1.548227c554261p-17}); /* 59 bits */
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

INLINE float log_erfc_poly(float x)
{
    return horner(x, {-0x1.558eaep1f, -0x1.e7531ap1f, -0x1.3763dap0f, -0x1.ea62f4p-5f, 0x1.d3322cp-7f, -0x1.589a7ap-9f,
                      0x1.17d1d4p-12f}); /* 26 bits */
}

INLINE double log_erfc_poly(double x)
{
    return horner(
        x, {0x1.06eba8214db6bp-3,   0x1.45f306dc9c861p-1,   0x1.a4f4e2a1af958p-4,   -0x1.3966859158e91p-6,
            -0x1.b6b6a0f3b7b96p-13, 0x1.bca693043149ep-10,  -0x1.3566513ccf7ddp-11, 0x1.b2a69809c0e3cp-16,
            0x1.0e2aca62bcdf9p-14,  -0x1.eff12ab01b88dp-16, 0x1.a6609081fa682p-19,  0x1.a7fcd9de8435dp-19,
            -0x1.1489efd78fd13p-19, 0x1.3b1a9c92f1fc4p-21,  -0x1.64ff8f15bf726p-26, -0x1.091d44da8c4f4p-24,
            0x1.1d0e4p-25,          -0x1.64f9p-27,          0x1.39356p-29,          -0x1.8f0a7p-32,
            0x1.6cc4p-35,           -0x1.c7ca5p-39,         0x1.5d7c9p-43,          -0x1.f0b99p-49}); /* 53 bits */
}

INLINE float erfcx_poly(float x)
{
    return horner(x, {0x1.1ba03ap-2f, -0x1.7a9dacp-1f, 0x1.a1331ap-1f, -0x1.44ea8ap-2f, -0x1.dcb4p-3f, 0x1.ac567cp-3f,
                      0x1.19bb74p-3f, -0x1.f0c038p-4f, -0x1.d1a4bcp-4f, 0x1.a78b8p-5f, 0x1.e8092p-5f}); /* 25 bits */
}

INLINE double erfcx_poly(double x)
{
    return horner(
        x, {0x1.dd2c8b74febf6p-3,  -0x1.7d8f1c452473ep-1, 0x1.8d4ecb405c5fbp0,   -0x1.47938f4c732c8p1,
            0x1.c0398cb6f21a3p1,   -0x1.00428c8fe25f2p2,  0x1.e1a95642d7d3fp1,   -0x1.625ed09b9c8e2p1,
            0x1.63f260658dba1p0,   -0x1.a2bed808bbc4bp-3, -0x1.77d66048cc8f6p-2, 0x1.4dcd60263d30dp-2,
            -0x1.1ed018327b9a4p-5, -0x1.09eb3d8bb52dp-3,  0x1.369ab270ae6d8p-4,  0x1.2169496d62235p-5,
            -0x1.a5c0b19db1c3ap-5, -0x1.301b0925fada3p-8, 0x1.e1fb18b3f9cc8p-6,  -0x1.99fb0bdd4afdcp-9,
            -0x1.e5ed9fe63bc82p-7, 0x1.f735de3126d8cp-9,  0x1.3eda6446a7894p-8,  -0x1.0288cfdc69fccp-9}); /* 55 bits */
}

INLINE float erfinv_poly(float x)
{
    return horner(x, {0x1.f7f51cp-3f, 0x1.dbe718p-13f, -0x1.cdd438p-10f, 0x1.aaf524p-13f, 0x1.8ca1b4p-18f,
                      -0x1.2391eep-18f, 0x1.78ad78p-22f, 0x1.8491dep-25f, -0x1.28fe32p-27f}); /* 27 bits */
}

INLINE double erfinv_poly(double x)
{
    return horner(x, {0x1.f7f51afdae3fep-3,   0x1.dbe4239db5d2p-13,   -0x1.cdd16cffaf0cbp-10, 0x1.aaf86340f34bbp-13,
                      0x1.89643bcd96063p-18,  -0x1.2378174acc701p-18, 0x1.8df9afa893ea1p-22,  0x1.735dc0b3134cep-25,
                      -0x1.99c979d23a197p-27, 0x1.d47bf85af9851p-32,  0x1.a74b978b817c3p-33,  -0x1.0074b3762db19p-35,
                      -0x1.b7a424bc5342fp-41, 0x1.7d66bd77fb427p-41,  -0x1.f97c8222b2a91p-45, -0x1.240e768c6f2b3p-47,
                      0x1.1be91224daf5ap-49,  -0x1.279aa5630eccep-56, -0x1.39abc0add9b04p-55, 0x1.1b1f1142fe127p-59,
                      0x1.1f34fe8a93e65p-62}); /* 56 bits */
}

INLINE float erfinv_tail_poly(float x)
{
    return horner(x, {0x1.008bfap0f, -0x1.7f8c5p-4f, -0x1.da24cep-2f, 0x1.5517fp-1f}); /* 11 bits */
}

INLINE double erfinv_tail_poly(double x)
{
    return horner(x,
                  {0x1.000e711c866ap0, -0x1.8c51551d15fdfp-6, -0x1.43cf5b13bd979p0, 0x1.43583cea3bcafp2,
                   -0x1.bce7cc0e89e91p3, 0x1.bcc359df5d689p4, -0x1.03bf1fae2022dp5, 0x1.0031ecc2ceb85p4}); /* 19 bits */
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

constexpr Pair<double> j0_zeros[] = {
    {0x1.33d152e971b4p1, -0x1.0f539d7da258ep-53},
    {0x1.6148f5b2c2e45p2, 0x1.75054cd60a517p-54},
    {0x1.14eb56cccdecap3, -0x1.51970714c7c25p-52},
};

INLINE double j0_poly(double x)
{
    return horner(x, {-0x1.bf5476c0ed835p-16, 0x1.ef7b16178a92ep-21, -0x1.e3fa7b13ac143p-27, 0x1.19a1b2886dd82p-33,
                      -0x1.bc248dfa426c6p-41, 0x1.feca5d1cd595cp-49, -0x1.c1a7453b3afd2p-57, 0x1.39ad2e55a7622p-65,
                      -0x1.64040bca0fc88p-74, 0x1.4f8dc5f62c92cp-83, -0x1.0b0f5d5b8bd7p-92, 0x1.6bf7192253c52p-102,
                      -0x1.ae790563bfcd2p-112, 0x1.b822b54a5f3dep-122}); /* 52 bits */
}

INLINE double y0_poly(double x)
{
    return horner(x, {-0x1.2e4d699cbd01fp-4, 0x1.6bbcb410342ap-3, -0x1.075b1bbf42c5ep-6, 0x1.1a6206ba52b7cp-11,
                      -0x1.3e997d630b648p-17, 0x1.bcea9fe5a1134p-24, -0x1.a97504041194p-31}); /* 57 bits */
}

constexpr Pair<double> y0_zeros[] = {
    {0x1.c982eb8d417eap-1, 0x1.ea9d270347f83p-56},
    {0x1.fa9534d98569cp1, -0x1.f06ae7804384ep-54},
    {0x1.c581dc4e72103p2, -0x1.9774a495f56cfp-54},
};

constexpr double y0_binades[4][26] = {
    {0x1.81175874439bcp-5,  -0x1.8f72029f769d4p-9,  0x1.8f02a2dee716dp-9,   -0x1.cf0bf5d8133b2p-10,
     0x1.f04c2c78cacafp-11, -0x1.1793a6ada7144p-11, 0x1.429df3af0ab56p-12,  -0x1.7ac3d2b581d2p-13,
     0x1.c2ec79b0b0aa9p-14, -0x1.0f74edd60023cp-14, 0x1.49d85a20d2e14p-15,  -0x1.9401c857d0693p-16,
     0x1.f3fc50bcc8f22p-17, -0x1.34b90ce787ac9p-17, 0x1.5f0fdf8b51b27p-18,  -0x1.e1bb0028d1d58p-19,
     0x1.5c9a70c80999cp-18, -0x1.7668987691d17p-20, -0x1.6603e85778dcap-17, -0x1.687891d2f5128p-21,
     0x1.ee0947b1dbec5p-16, 0x1.956ad1296a1e8p-25,  -0x1.61cbb95e0b1adp-15, -0x1.12afe708acf3ep-21,
     0x1.c7e88c40cf0eap-16, 0x1.e2873801e1f05p-23}, /* 54 bits */
    {0x1.7852048ed566fp-5,   0x1.68761cc35168p-11,   0x1.b2e339858ea37p-11, -0x1.a2feab258923ep-10,
     0x1.a4bc386d16a7cp-11,  -0x1.d241904be30bdp-12, 0x1.15b7a08eb7d31p-12, -0x1.4c4e35f149276p-13,
     0x1.90fcfa8d34166p-14,  -0x1.e8338e72e5a13p-15, 0x1.2b64b80768619p-15, -0x1.71826eb3cad5p-16,
     0x1.ca49cba5e310cp-17,  -0x1.1ddc3abeaa1a5p-17, 0x1.6a33d7d26d2ep-18,  -0x1.c1981ea87838fp-19,
     0x1.d1ce921dab304p-20,  -0x1.686a27245869dp-20, 0x1.384c97ae4d61p-19,  -0x1.10cbd1df476b5p-21,
     -0x1.c4abb390c9082p-19, -0x1.4161b9c6a06b5p-22, 0x1.72e5f7a01fb36p-18, 0x1.5d657773c30d2p-25,
     -0x1.c344aa4c9c49ep-19, -0x1.2b25ad624f7b6p-23}, /* 57 bits */
    {0x1.76884b2029805p-5,  -0x1.1bcdbc90f2c5ap-8,  -0x1.cecf039941267p-8,  -0x1.cc059751790a2p-11,
     0x1.63b2123aa29ap-10,  -0x1.6798b344259dep-12, 0x1.601a29072db9fp-13,  -0x1.0c5d53d6caaedp-13,
     0x1.4fa53ddd5db18p-14, -0x1.980a71f92eff9p-15, 0x1.fadf1206bb3fbp-16,  -0x1.3ce2c1e591586p-16,
     0x1.8e7cdbeb15d6ap-17, -0x1.f37ee85a4b33fp-18, 0x1.260a9290c9744p-18,  -0x1.928f3f13785ebp-19,
     0x1.f6ff555472114p-19, -0x1.19466a6f85146p-20, -0x1.b7e5730f535f7p-18, -0x1.1c47fd8bcc93cp-20,
     0x1.3a086217468a8p-16, 0x1.3f81f18fffb37p-20,  -0x1.bf403374681e4p-16, -0x1.120180f2ba672p-19,
     0x1.20ed0505e6e99p-16, 0x1.3b3c6f60ab937p-20}, /* 54 bits */
    {0x1.a0e22f6e1764bp-6,   -0x1.362276348cfbfp-5,  -0x1.5f354fe6637c2p-11, 0x1.448aa96a2efeep-6,
     -0x1.526dad5abef97p-9,  -0x1.6afcd13d68675p-8,  0x1.3e90ddccdfabp-10,   0x1.852debc9cdf99p-11,
     -0x1.0d26ea2e878b4p-13, -0x1.0878d8e63d8a7p-13, 0x1.708d0c1a1e5e5p-15,  -0x1.03298ad3432c3p-17,
     0x1.046e0ed75620ap-17,  -0x1.ac085dfd90374p-18, 0x1.e190c571479ccp-19,  -0x1.47d62c80af123p-19,
     0x1.c82d6d0e38b26p-19,  -0x1.bb22f3c46047p-21,  -0x1.bc11ad498ef43p-18, -0x1.1e7e3f901f377p-20,
     0x1.36aece984aff5p-16,  0x1.7d9e1138d48afp-20,  -0x1.bbcaffa6f47aep-16, -0x1.36b8c2792ab56p-19,
     0x1.1e5a9e962de9bp-16,  0x1.6c3bcba1d0751p-20}, /* 52 bits */
};

INLINE double hankel_p0_poly(double x)
{
    return horner(x, {0x1p0, -0x1.1ffffffffbce4p-4, 0x1.cb5fffbf7a948p-4, -0x1.251ebc47b5be2p-1, 0x1.84ae1538a99a1p2,
                      -0x1.b688364b5077ep6, 0x1.6e9c8b95efe28p11, -0x1.8190b0d9357aap16, 0x1.9d17a174e19e2p21,
                      -0x1.6c769f7f1419dp26, 0x1.ad2fedc2107e8p30, -0x1.e280b3d95bb3dp33}); /* 55 bits */
}

INLINE double hankel_q0_poly(double x)
{
    return horner(x, {-0x1.ffffffffffff6p-4, 0x1.2bffffffcf74dp-4, -0x1.d11dfec697c3bp-3, 0x1.ba4b91bff5583p0,
                      -0x1.85f5449990fbp4, 0x1.11fb026e3cec5p9, -0x1.0ed91e438e5efp14, 0x1.3f864fe70abdep19,
                      -0x1.6eb4165bd040ap24, 0x1.503206e31bb8fp29, -0x1.9480c26798dbbp33,
                      0x1.cc7debf123b32p36}); /* 55 bits */
}

constexpr Pair<double> j1_zeros[] = {
    {0x1.ea75575af6f09p1, -0x1.60155a9d1b256p-53},
    {0x1.c0ff5f3b4725p2, -0x1.b226d9d243827p-54},
    {0x1.458d0d0bdfc29p3, 0x1.02610a51562b6p-51},
};

INLINE double j1_poly(double x)
{
    return horner(x, {-0x1.6e07fc146ce7p-19, 0x1.568e3cbb4ee84p-24, -0x1.20d17aa0a171bp-30, 0x1.2718c18803a7fp-37,
                      -0x1.9e31ea49a763bp-45, 0x1.acc0923dccc35p-53, -0x1.56eb395ca535ap-61, 0x1.b6231fa419f0ap-70,
                      -0x1.ca799585c385cp-79, 0x1.90bc2a334b65p-88, -0x1.294408d3ab32bp-97, 0x1.7b638fb2e0dbcp-107,
                      -0x1.a83275ef469dp-117, 0x1.7ee9d894a5f05p-127}); /* 51 bits */
}

INLINE double y1_poly(double x)
{
    return horner(x, {-0x1.91866143cbc8ap-3, 0x1.bd3975c75b42ap-5, -0x1.835b97893c3c4p-9, 0x1.2c7dbfe1fa515p-14,
                      -0x1.0a77ddda5038cp-20, 0x1.329d6f7d314b5p-27, -0x1.96c04c6ed8836p-35}); /* 56 bits */
}

constexpr Pair<double> y1_zeros[] = {
    {0x1.193bed4dff243p1, -0x1.bd1e50d219bfdp-55},
    {0x1.5b7fe4e87b02ep2, 0x1.dfe7bac228e8cp-52},
    {0x1.13127ae6169b4p3, 0x1.479cc068d9046p-52},
};

constexpr double y1_binades[4][26] = {
    {0x1.3ff140e8cfcefp-6,  -0x1.b07c3d1464c09p-10, 0x1.e15d416842cdap-9,   -0x1.3cfa17bae9614p-9,
     0x1.a5b30cc5cef2bp-10, -0x1.1ad2789ac4f7p-10,  0x1.7a3a3d8ee0768p-11,  -0x1.f93a44303a10fp-12,
     0x1.513b99cddd8afp-12, -0x1.c207ac1775dd1p-13, 0x1.2c337ff08c35ep-13,  -0x1.90763e5466b7bp-14,
     0x1.0b37040cc4223p-14, -0x1.6430dad0f4f8ep-15, 0x1.d5fa0b319a192p-16,  -0x1.3cc45cfb6e551p-16,
     0x1.e1e6a71d92687p-17, -0x1.195694b2faeadp-17, -0x1.74db36bfc515dp-20, -0x1.f8a696183e005p-19,
     0x1.515cb1444035cp-16, -0x1.b14065b017e69p-20, -0x1.9e1a8a3d310f9p-16, -0x1.7cfedc091f9c7p-21,
     0x1.218e805c648fdp-16, -0x1.13aaa29edfd5cp-21}, /* 53 bits */
    {0x1.5b7f11c000c91p-6,  0x1.4774686207013p-8,   0x1.c62139c2dbcf1p-10,  -0x1.733d2eee5e30fp-10,
     0x1.91e02cd948ca5p-11, -0x1.12a660f47ecf8p-11, 0x1.7476f9c64c84ep-12,  -0x1.f2ec2fc5031bep-13,
     0x1.4dcdc3de6801bp-13, -0x1.be4af15814c17p-14, 0x1.2a219d2b1ef79p-14,  -0x1.8e1fdb5299a68p-15,
     0x1.09c8304c6254p-15,  -0x1.62b332ea7a2b7p-16, 0x1.d7b5518ba198cp-17,  -0x1.3aff715eefd7ap-17,
     0x1.b7469ab074807p-18, -0x1.20a52bef4ac07p-18, 0x1.ce53a98481cffp-20,  -0x1.7eb0cb84f59dbp-20,
     0x1.09aeaf96729abp-18, -0x1.fca938ec06c36p-20, -0x1.d31ac75e0dc66p-19, 0x1.3c23ca6403835p-20,
     0x1.8cf592f65c092p-19, -0x1.445ab257d15ap-20}, /* 56 bits */
    {0x1.e74e42330ade2p-6,  0x1.4f7332b9321bap-7,   -0x1.04b84f0c48d0fp-8,  -0x1.4e51fb57cf9fbp-9,
     0x1.72b226922a0a9p-11, -0x1.960fbe7e820ccp-14, 0x1.470061196a9aep-13,  -0x1.fe63556fb1bfap-14,
     0x1.45cf86c667543p-14, -0x1.b1a4fefcddab3p-15, 0x1.23c55502841d5p-15,  -0x1.86f1bb4919736p-16,
     0x1.0618027abca0cp-16, -0x1.5db5b4866c30ap-17, 0x1.bf341a30c853p-18,   -0x1.37f2a65985111p-18,
     0x1.472cf72192cb3p-18, -0x1.18e9a3893ba63p-19, -0x1.75c1ddcc6054dp-18, -0x1.cda5282671112p-21,
     0x1.2fe8d85477ae3p-16, -0x1.2a4c8fdbe7abdp-21, -0x1.a70c70c20f13ap-16, 0x1.645836081ff9dp-26,
     0x1.14d615338a0b6p-16, -0x1.fed27a9389d6dp-23}, /* 54 bits */
    {0x1.fd45b0bad5c07p-6,  -0x1.33cb3c7324ac1p-6,  -0x1.81cd5f6aebc0bp-6,  0x1.a71a95de75ccbp-7,
     0x1.0c0037d6bb111p-7,  -0x1.131c01f3c57f3p-8,  -0x1.8318f4f7babcp-10,  0x1.6729725162f89p-11,
     0x1.edbafa8bae94ep-13, -0x1.da338df763abfp-14, -0x1.d5bad66c734f5p-20, -0x1.d2c528610c182p-19,
     0x1.25d31dade115bp-17, -0x1.721eb11bb2548p-18, 0x1.8dafd9687ece9p-19,  -0x1.214695e26ca24p-19,
     0x1.d00204f769b0bp-19, -0x1.794b65da5caf8p-20, -0x1.d404407109c4dp-18, 0x1.0fdb0e5928eb4p-20,
     0x1.47d866780df28p-16, -0x1.f0d98c614bfafp-19, -0x1.d3908ebd93f33p-16, 0x1.413ad5a34993p-18,
     0x1.2e3c6c8a6162bp-16, -0x1.9a8a30a85bdf1p-19}, /* 53 bits */
};

INLINE double hankel_p1_poly(double x)
{
    return horner(x, {0x1p0, 0x1.dffffffffb8c9p-4, -0x1.274fffddc6813p-3, 0x1.5a6a29a1fc232p-1, -0x1.b882205ce4dep2,
                      0x1.e4c36fb9227cdp6, -0x1.8edbe11294c13p11, 0x1.9f64f99966ab7p16, -0x1.ba986772ae00bp21,
                      0x1.855076cd83606p26, -0x1.c9ab6ca26afacp30, 0x1.00ff5b0c69304p34}); /* 55 bits */
}

INLINE double hankel_q1_poly(double x)
{
    return horner(x, {0x1.7fffffffffffdp-2, -0x1.a3ffffffcaa5bp-4, 0x1.1c3cff56ed241p-2, -0x1.fe5742b562459p0,
                      0x1.b3d7a1c4f6a98p4, -0x1.2c2139bfbf52dp9, 0x1.24cf940a35e16p14, -0x1.5694a3aeb8f1bp19,
                      0x1.8739fc094cb4bp24, -0x1.659ea6067f5ecp29, 0x1.ad79cb72b11e5p33,
                      -0x1.e84ccbcda11afp36}); /* 55 bits */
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
