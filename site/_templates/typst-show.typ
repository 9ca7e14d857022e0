#set document(title: [$title$])
#set text(lang: "en", region: "GB")
