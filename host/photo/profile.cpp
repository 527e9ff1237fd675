#include "host/photo/profile.hpp"

#include <fmt/format.h>
#include <lcms2.h>

#include "firn/errors.hpp"

namespace firn {

std::string convert_to_srgb(Image& image, GDALDataset& file, const std::string& name) {
  const char* encoded = file.GetMetadataItem("SOURCE_ICC_PROFILE", "COLOR_PROFILE");
  if (encoded == nullptr) return "";
  std::string bytes = encoded;
  bytes.resize(CPLBase64DecodeInPlace(reinterpret_cast<GByte*>(bytes.data())));
  using Profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;
  const Profile own(cmsOpenProfileFromMem(bytes.data(), bytes.size()), cmsCloseProfile);
  const Profile srgb(cmsCreate_sRGBProfile(), cmsCloseProfile);
  // GDAL has turned inks into RGB already.
  if (own && cmsGetColorSpace(own.get()) == cmsSigCmykData) return "";
  const bool is_grey = own && cmsGetColorSpace(own.get()) == cmsSigGrayData;
  const std::unique_ptr<void, decltype(&cmsDeleteTransform)> transform(
      own ? cmsCreateTransform(own.get(), is_grey ? TYPE_GRAY_8 | EXTRA_SH(2) : TYPE_RGB_8, srgb.get(),
                               TYPE_RGB_8, INTENT_RELATIVE_COLORIMETRIC, 0)
          : nullptr,
      cmsDeleteTransform);
  if (!transform)
    throw InputError(
        fmt::format("{} has a colour profile that cannot be read; export it again as sRGB", name));
  cmsDoTransform(transform.get(), image.pixels.data(), image.pixels.data(), image.pixels.size());
  std::array<char, 128> description{"unnamed"};
  cmsGetProfileInfoASCII(own.get(), cmsInfoDescription, "en", "US", description.data(), description.size());
  return description.data();
}

}  // namespace firn
