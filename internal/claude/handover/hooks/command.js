// Install replaces this with the program's full path.
export const command = "cloudcli-kit";
